// RUN: fir-opt-py %s --split-input-file --verify-diagnostics

// expected-error@+1 {{unknown property 'colour'}}
fir.global @g <{colour = 1}> : i32

// -----
// expected-error@+1 {{duplicate key 'alignment'}}
fir.global @g <{alignment = 1}> {alignment = 2} : i32

// -----
// expected-error@+1 {{cannot have both 'linkage' and 'linkName'}}
"fir.global"() <{linkName = "weak", linkage = #fir.linkage<weak>, sym_name = "g", symref = @g, type = i32}> ({}) : () -> ()

// -----
// expected-error@+1 {{expected 'volatile'}}
fir.global @g : !fir.ref<i32, corank:1>

// -----
// expected-error@+1 {{expected an unsigned 64-bit integer}}
module attributes {a = #fir.allocation_policy<stack_arrays = true, small_array_threshold = -1, total_stack_limit = 0>} {}

// -----
// expected-error@+1 {{expected a location}}
module attributes {a = #acc.loop_loc<loops = "a.f90">} {}

// -----
llvm.func @f(%p: !llvm.ptr) {
  // The text after the properties keeps its column.
  // expected-error@+1 {{expected non-function type}}
  %0 = llvm.load %p <alignment = 4> {note} : !llvm.ptr -> 3
  llvm.return
}

// -----
// expected-error@+1 {{unbalanced}}
fir.global @g : !llvm.ptr<= 1)
