// RUN: fir-opt-py %s -o %t
// RUN: fir-opt-py --cuf-alloc-delay --fir-acc-recipe-bufferization --acc-declare-action-conversion \
// RUN:   --omp-host-op-filter --acc-fir-map-info-prep --acc-compute-lowering %s | diff - %t

acc.private.recipe @on_an_address : !fir.ref<i32> init {
^bb0(%original: !fir.ref<i32>):
  acc.yield %original : !fir.ref<i32>
}

// The marker of a recipe is not an action, so converting twice is harmless.
func.func private @recipe() attributes {acc.declare_action}

llvm.mlir.global external @not_for_a_device() : i32
