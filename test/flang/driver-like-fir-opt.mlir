// What the flags print has the shape that fir-opt gives it, byte for byte.

// DEFINE: %{flags} =
// DEFINE: %{same} = fir-opt-py %s %{flags} > %t && fir-opt %s %{flags} | diff - %t
// REDEFINE: %{flags} = --split-input-file
// RUN: %{same}
// REDEFINE: %{flags} = --split-input-file --mlir-print-local-scope --mlir-print-debuginfo
// RUN: %{same}
// REDEFINE: %{flags} = --split-input-file --output-split-marker='// next' --mlir-print-debuginfo
// RUN: %{same}
// REDEFINE: %{flags} = --split-input-file --output-split-marker= --mlir-print-op-generic
// RUN: %{same}

// Neither cse nor these passes of ours change the input, so only the names in the dumps differ.
// DEFINE: %{dump} = %s -o /dev/null --mlir-disable-threading --dump-pass-pipeline --mlir-print-ir-after-all %{flags}
// DEFINE: %{same-dump} = fir-opt-py %{dump} %plugin -p 'builtin.module(func.func(hoist-allocas), erase-allocas)' 2>&1 \
// DEFINE:   | sed -E -e 's/(Hoist|Erase)Allocas/CSE/' -e 's/(hoist|erase)-allocas/cse/' > %t && \
// DEFINE:   fir-opt %{dump} -p 'builtin.module(func.func(cse), cse)' 2>&1 | diff - %t
// REDEFINE: %{flags} = --mlir-print-ir-before-all
// RUN: %{same-dump}
// REDEFINE: %{flags} = --mlir-print-ir-module-scope
// RUN: %{same-dump}
// REDEFINE: %{flags} = --mlir-print-local-scope --mlir-print-debuginfo
// RUN: %{same-dump}

func.func @f(%p: !fir.ref<i32>, %a: i32) attributes {map = affine_map<(d0) -> (d0)>} {
  fir.store %a to %p : !fir.ref<i32>
  return
}

// -----

func.func private @g()
