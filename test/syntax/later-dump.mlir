// A later Flang's dump has no aliases, and gets none. LLVM 22's gets them, as from fir-opt.
// RUN: fir-opt-py %s | FileCheck %s --check-prefix=INLINE
// RUN: sed 's/version 23/version 22/' %s | fir-opt-py | FileCheck %s --check-prefix=ALIASED

// INLINE: {note = #llvm.tbaa_root<id = "r">}
// ALIASED: {note = #tbaa_root}
module attributes {llvm.ident = "flang version 23.0.0"} {
  fir.global @g {note = #llvm.tbaa_root<id = "r">} : i32
}
