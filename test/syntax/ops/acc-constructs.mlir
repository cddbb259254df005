// RUN: %python %root/test/syntax/roundtrip.py %s
// Compute constructs, loops, kernel environments and atomics.

module {
  acc.private.recipe @own : !fir.ref<i32> init {
  ^bb0(%arg0: !fir.ref<i32>):
    acc.yield %arg0 : !fir.ref<i32>
  }
  acc.firstprivate.recipe @copied : !fir.ref<i32> init {
  ^bb0(%arg0: !fir.ref<i32>):
    acc.yield %arg0 : !fir.ref<i32>
  } copy {
  ^bb0(%arg0: !fir.ref<i32>, %arg1: !fir.ref<i32>):
    acc.terminator
  }
  acc.reduction.recipe @sum : !fir.ref<i32> reduction_operator <add> init {
  ^bb0(%arg0: !fir.ref<i32>):
    acc.yield %arg0 : !fir.ref<i32>
  } combiner {
  ^bb0(%arg0: !fir.ref<i32>, %arg1: !fir.ref<i32>):
    acc.yield %arg0 : !fir.ref<i32>
  }
  func.func @compute(%arg0: !fir.ref<i32>, %arg1: i1, %arg2: i32, %arg3: index) {
    %0 = acc.copyin varPtr(%arg0 : !fir.ref<i32>) -> !fir.ref<i32>
    %1 = acc.private varPtr(%arg0 : !fir.ref<i32>) recipe(@own) -> !fir.ref<i32>
    %2 = acc.firstprivate varPtr(%arg0 : !fir.ref<i32>) recipe(@copied) -> !fir.ref<i32>
    %3 = acc.reduction varPtr(%arg0 : !fir.ref<i32>) recipe(@sum) -> !fir.ref<i32>
    acc.parallel {
    }
    acc.parallel combined(loop) dataOperands(%0, %0 : !fir.ref<i32>, !fir.ref<i32>) async(%arg2 : i32) firstprivate(%2 : !fir.ref<i32>) num_gangs({%arg2 : i32, %arg3 : index}, {%arg2 : i32} [#acc.device_type<nvidia>]) num_workers(%arg2 : i32) private(%1 : !fir.ref<i32>) vector_length(%arg2 : i32 [#acc.device_type<radeon>], %arg3 : index) wait({devnum: %arg2 : i32, %arg3 : index}, {%arg2 : i32} [#acc.device_type<host>]) self(%arg1) if(%arg1) reduction(%3 : !fir.ref<i32>) {
      acc.yield
    } attributes {defaultAttr = #acc<defaultvalue present>, note}
    acc.parallel async wait {
      acc.yield
    } attributes {defaultAttr = #acc<defaultvalue none>, selfAttr}
    acc.kernels combined(loop) dataOperands(%0 : !fir.ref<i32>) async(%arg2 : i32) firstprivate(%2 : !fir.ref<i32>) num_gangs({%arg2 : i32}) num_workers(%arg2 : i32) private(%1 : !fir.ref<i32>) vector_length(%arg3 : index) wait({%arg2 : i32}) self(%arg1) if(%arg1) reduction(%3 : !fir.ref<i32>) {
      acc.terminator
    } attributes {defaultAttr = #acc<defaultvalue none>}
    acc.kernels wait([#acc.device_type<host>], {%arg2 : i32}) {
      acc.terminator
    } attributes {selfAttr}
    acc.serial combined(loop) dataOperands(%0 : !fir.ref<i32>) async(%arg2 : i32) firstprivate(%2 : !fir.ref<i32>) private(%1 : !fir.ref<i32>) wait({%arg2 : i32}) self(%arg1) if(%arg1) reduction(%3 : !fir.ref<i32>) {
      acc.yield
    } attributes {defaultAttr = #acc<defaultvalue present>}
    acc.serial {
      acc.yield
    } attributes {selfAttr}
    return
  }
  func.func @loops(%arg0: !fir.ref<i32>, %arg1: i32, %arg2: index) {
    %0 = acc.cache varPtr(%arg0 : !fir.ref<i32>) -> !fir.ref<i32>
    %1 = acc.private varPtr(%arg0 : !fir.ref<i32>) recipe(@own) -> !fir.ref<i32>
    %2 = acc.firstprivate varPtr(%arg0 : !fir.ref<i32>) recipe(@copied) -> !fir.ref<i32>
    %3 = acc.reduction varPtr(%arg0 : !fir.ref<i32>) recipe(@sum) -> !fir.ref<i32>
    acc.loop combined(parallel) gang worker vector private(%1 : !fir.ref<i32>) firstprivate(%2 : !fir.ref<i32>) tile({%arg1 : i32, %arg2 : index}, {%arg1 : i32} [#acc.device_type<nvidia>]) reduction(%3 : !fir.ref<i32>) cache(%0 : !fir.ref<i32>) control(%arg3 : i32, %arg4 : index) = (%arg1, %arg2 : i32, index) to (%arg1, %arg2 : i32, index)  step (%arg1, %arg2 : i32, index) {
      acc.yield
    } attributes {collapse = [2], collapseDeviceType = [#acc.device_type<none>], inclusiveUpperbound = array<i1: true, false>, independent = [#acc.device_type<none>], note}
    acc.loop combined(kernels) gang({num=%arg1 : i32, static=%arg2 : index, dim=%arg1 : i32} [#acc.device_type<radeon>]) worker(%arg1 : i32) vector(%arg1 : i32 [#acc.device_type<nvidia>], %arg2 : index) control(%arg3 : i32) = (%arg1 : i32) to (%arg1 : i32)  step (%arg1 : i32) {
      acc.yield
    } attributes {auto_ = [#acc.device_type<none>]}
    acc.loop combined(serial) gang([#acc.device_type<nvidia>]) control(%arg3 : i32) = (%arg1 : i32) to (%arg1 : i32)  step (%arg1 : i32) {
      acc.yield
    } attributes {independent = [#acc.device_type<nvidia>, #acc.device_type<radeon>], seq = [#acc.device_type<none>]}
    acc.loop gang([#acc.device_type<host>], {num=%arg1 : i32}) control(%arg3 : i32) = (%arg1 : i32) to (%arg1 : i32)  step (%arg1 : i32) {
      acc.yield
    } attributes {independent = [#acc.device_type<none>]}
    %4:2 = acc.loop {
      cf.br ^bb1
    ^bb1:  // pred: ^bb0
      acc.yield %arg1, %arg2 : i32, index
    }(i32, index) attributes {seq = [#acc.device_type<none>], unstructured}
    return
  }
  func.func @environments(%arg0: !fir.ref<i32>, %arg1: i32, %arg2: index) {
    %0 = acc.copyin varPtr(%arg0 : !fir.ref<i32>) -> !fir.ref<i32>
    acc.kernel_environment {
    }
    acc.kernel_environment dataOperands(%0 : !fir.ref<i32>) async(%arg1 : i32) wait({%arg1 : i32, %arg2 : index}) {
      fir.store %arg1 to %0 : !fir.ref<i32>
    } {note}
    acc.kernel_environment async wait {
    }
    acc.kernel_environment wait({devnum: %arg2 : index, %arg1 : i32}) {
    }
    acc.kernel_environment async(%arg1 : i32 [#acc.device_type<nvidia>], %arg2 : index) wait({devnum: %arg2 : index, %arg1 : i32}) {
    }
    acc.kernel_environment wait([#acc.device_type<host>], {%arg1 : i32}, {devnum: %arg2 : index, %arg1 : i32} [#acc.device_type<nvidia>]) {
    }
    return
  }
  func.func @atomics(%arg0: !fir.ref<i32>, %arg1: !fir.ref<i32>, %arg2: i32, %arg3: i1) {
    acc.atomic.read %arg1 = %arg0 : !fir.ref<i32>, !fir.ref<i32>, i32
    acc.atomic.read if(%arg3) %arg1 = %arg0 : !fir.ref<i32>, !fir.ref<i32>, i32 {note}
    acc.atomic.write if(%arg3) %arg0 = %arg2 : !fir.ref<i32>, i32 {note}
    acc.atomic.update if(%arg3) %arg0 : !fir.ref<i32> {
    ^bb0(%arg4: i32):
      acc.yield %arg4 : i32
    } {note}
    acc.atomic.capture {
      acc.atomic.read %arg1 = %arg0 : !fir.ref<i32>, !fir.ref<i32>, i32
      acc.atomic.write %arg0 = %arg2 : !fir.ref<i32>, i32
    }
    acc.atomic.capture if(%arg3) {
      acc.atomic.update %arg0 : !fir.ref<i32> {
      ^bb0(%arg4: i32):
        acc.yield %arg2 : i32
      }
      acc.atomic.read %arg1 = %arg0 : !fir.ref<i32>, !fir.ref<i32>, i32
    } {note}
    return
  }
}
