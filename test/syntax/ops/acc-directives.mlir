// RUN: %python %root/test/syntax/roundtrip.py %s
// Data, runtime, declare and routine directives, and the attributes that go on other ops.

module {
  func.func @data(%arg0: !fir.ref<i32>, %arg1: i1, %arg2: i32, %arg3: index) {
    %0 = acc.copyin varPtr(%arg0 : !fir.ref<i32>) -> !fir.ref<i32>
    %1 = acc.use_device varPtr(%arg0 : !fir.ref<i32>) -> !fir.ref<i32>
    %2 = acc.getdeviceptr varPtr(%arg0 : !fir.ref<i32>) -> !fir.ref<i32>
    acc.data if(%arg1) async(%arg2 : i32) dataOperands(%0 : !fir.ref<i32>) wait({devnum: %arg2 : i32, %arg3 : index}) {
      acc.terminator
    } attributes {note}
    acc.data async wait {
      acc.terminator
    } attributes {defaultAttr = #acc<defaultvalue none>}
    acc.host_data dataOperands(%1 : !fir.ref<i32>) {
      acc.terminator
    }
    acc.host_data if(%arg1) dataOperands(%1 : !fir.ref<i32>) {
      acc.terminator
    } attributes {ifPresent}
    acc.enter_data async wait dataOperands(%0 : !fir.ref<i32>)
    acc.enter_data if(%arg1) async(%arg2 : i32) wait_devnum(%arg3 : index) wait(%arg2, %arg3 : i32, index) dataOperands(%0 : !fir.ref<i32>) attributes {note}
    acc.exit_data async wait dataOperands(%2 : !fir.ref<i32>)
    acc.exit_data if(%arg1) async(%arg2 : i32) wait_devnum(%arg3 : index) wait(%arg2 : i32) dataOperands(%2 : !fir.ref<i32>) attributes {finalize, note}
    acc.update async wait dataOperands(%2 : !fir.ref<i32>)
    acc.update if(%arg1) async(%arg2 : i32 [#acc.device_type<multicore>]) wait({%arg2 : i32} [#acc.device_type<default>]) dataOperands(%2 : !fir.ref<i32>) attributes {ifPresent}
    return
  }
  func.func @runtime(%arg0: i1, %arg1: i32, %arg2: index) {
    acc.init
    acc.init device_num(%arg1 : i32) if(%arg0) attributes {device_types = [#acc.device_type<host>, #acc.device_type<nvidia>]}
    acc.shutdown
    acc.shutdown device_num(%arg2 : index) if(%arg0) attributes {device_types = [#acc.device_type<star>]}
    acc.set default_async(%arg1 : i32) device_num(%arg2 : index) if(%arg0)
    acc.set attributes {device_type = #acc.device_type<radeon>}
    acc.wait
    acc.wait async
    acc.wait(%arg1, %arg2 : i32, index) async(%arg1 : i32) wait_devnum(%arg2 : index) if(%arg0) attributes {note}
    return
  }
  fir.global @kept {acc.declare = #acc.declare<dataClause =  acc_create, implicit = true>} : i32
  acc.global_ctor @kept_ctor {
    %0 = fir.address_of(@kept) {acc.declare = #acc.declare<dataClause =  acc_create>} : !fir.ref<i32>
    %1 = acc.create varPtr(%0 : !fir.ref<i32>) -> !fir.ref<i32>
    %2 = acc.declare_enter dataOperands(%1 : !fir.ref<i32>) attributes {note}
    acc.terminator
  }
  acc.global_dtor @kept_dtor {
    acc.terminator
  } attributes {note}
  func.func @declared(%arg0: !fir.ref<i32>) attributes {acc.declare_action = #acc.declare_action<preAlloc = @a, postAlloc = @b, preDealloc = @c, postDealloc = @d>, acc.var_name = #acc.var_name<"x">, kinds = [#acc<construct acc_construct_loop>, #acc.recipe_kind<private_recipe>, #acc.par_level<gang_dim2>]} {
    %0 = acc.present varPtr(%arg0 : !fir.ref<i32>) -> !fir.ref<i32>
    %1 = acc.declare_enter dataOperands(%0 : !fir.ref<i32>)
    acc.declare dataOperands(%0 : !fir.ref<i32>) {
      acc.terminator
    } attributes {note}
    acc.declare_exit token(%1)
    acc.declare_exit dataOperands(%0 : !fir.ref<i32>)
    acc.declare_exit token(%1) dataOperands(%0 : !fir.ref<i32>) attributes {note}
    return
  }
  func.func private @f() attributes {acc.routine_info = #acc.routine_info<[@plain, @bound]>, acc.specialized_routine = #acc.specialized_routine<@plain, <seq>, "f">}
  acc.routine @plain func(@f)
  acc.routine @bound func(@f) bind(@g, @h [#acc.device_type<host>], "name" [#acc.device_type<nvidia>]) gang nohost implicit attributes {note}
  acc.routine @named func(@f) bind("name") worker
  acc.routine @levels func(@f) worker ([#acc.device_type<host>]) vector ([#acc.device_type<multicore>]) seq ([#acc.device_type<nvidia>, #acc.device_type<radeon>])
  acc.routine @dimension func(@f) gang(dim: 2 : i64)
  acc.routine @dimensions func(@f) gang([#acc.device_type<host>], dim: 1 : i64 [#acc.device_type<nvidia>], dim: 3 : i64 [#acc.device_type<radeon>])
  acc.routine @vectorised func(@f) vector
  acc.routine @sequential func(@f) seq
}
