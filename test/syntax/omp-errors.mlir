// RUN: fir-opt-py --split-input-file --verify-diagnostics %s

// expected-error@+1 {{invalid clause value: 'near'; expected one of: primary, master, close, spread}}
omp.parallel proc_bind(near) {}

// -----
// expected-error@+1 {{invalid clause value: 'ByName'}}
%0 = omp.map.info var_ptr(%p : !llvm.ptr, i32) map_clauses(to) capture(ByName) -> !llvm.ptr

// -----
// expected-error@+1 {{invalid map type: 'alloc'}}
%0 = omp.map.info var_ptr(%p : !llvm.ptr, i32) map_clauses(alloc) capture(ByRef) -> !llvm.ptr

// -----
// expected-error@+1 {{expected integer value}}
%0 = omp.map.info var_ptr(%p : !llvm.ptr, i32) map_clauses(to) capture(ByRef) members(%p : [] : !llvm.ptr) -> !llvm.ptr

// -----
// expected-error@+1 {{cannot have both 'var_type' and 'var_ptr_type'}}
%0 = omp.map.info var_ptr(%p : !llvm.ptr, i32) map_clauses(to) capture(ByRef) -> !llvm.ptr {var_ptr_type = f32}

// -----
// expected-error@+1 {{invalid hint: 'fast'}}
omp.critical.declare @lock hint(contended, fast)

// -----
// expected-error@+1 {{invalid dependence type: 'in'}}
omp.taskwait depend(in -> %p : !llvm.ptr)

// -----
// expected-error@+1 {{expected '->'}}
omp.parallel allocate(%p : !llvm.ptr) {}

// -----
// expected-error@+1 {{expected '->'}}
omp.simd aligned(%p : !llvm.ptr) {}

// -----
// expected-error@+1 {{expected '='}}
omp.simd linear(%p : !llvm.ptr) {}

// -----
// expected-error@+1 {{expected valid '@'-identifier}}
omp.single copyprivate(%p -> copy : !llvm.ptr) {}

// -----
// expected-error@+1 {{expected ':'}}
omp.simd order(reproducible) {}

// -----
// expected-error@+1 {{expected ','}}
omp.taskloop grainsize(strict %n: i32) {}

// -----
// expected-error@+1 {{expected ')'}}
omp.wsloop schedule(auto = %n : i32) {}

// -----
// expected-error@+1 {{invalid schedule modifier: 'eager'}}
omp.wsloop schedule(static, eager) {}

// -----
// expected-error@+1 {{incorrect modifier order}}
omp.wsloop schedule(static, simd, monotonic) {}

// -----
// expected-error@+1 {{incorrect modifier order}}
omp.wsloop schedule(static, monotonic, simd, simd) {}

// -----
// expected-error@+1 {{got 2 operands and 1 types}}
omp.parallel private(@a %p -> %x, @a %q -> %y : !llvm.ptr) {}

// -----
// expected-error@+1 {{expected '->'}}
omp.task in_reduction(@sum %p : !llvm.ptr) {}

// -----
// expected-error@+1 {{expected '->'}}
omp.target in_reduction(@sum %p -> %x, @sum %q : !llvm.ptr, !llvm.ptr) {}

// -----
// expected-error@+1 {{`in_reduction` clause can appear at most once}}
omp.target in_reduction(@sum %p : !llvm.ptr) in_reduction(@sum %q -> %x : !llvm.ptr) {}

// -----
// expected-error@+1 {{`in_reduction` clause can appear at most once}}
omp.target in_reduction(@sum %p : !llvm.ptr) host_eval(%n -> %m : i32) in_reduction(@sum %q : !llvm.ptr) {}

// -----
// expected-error@+1 {{expected 'map_idx'}}
omp.target private(@a %p -> %x [0] : !llvm.ptr) {}

// -----
// expected-error@+1 {{invalid clause value: 'scan'}}
omp.wsloop reduction(mod: scan, @sum %p -> %x : !llvm.ptr) {}

// -----
// expected-error@+1 {{expected '{' to begin a region}}
omp.parallel reduction(@sum %p -> %x : !llvm.ptr) private(@a %q -> %y : !llvm.ptr) {}

// -----
// expected-error@+1 {{expected 2 operands}}
omp.loop_nest (%i, %j) : i32 = (%n, %n) to (%n) step (%n, %n) {}

// -----
// expected-error@+1 {{expected 'range'}}
omp.canonical_loop %i : i32 in (%n) {}

// -----
// expected-error@+1 {{expected ')'}}
omp.unroll_heuristic(%loop) -> (%other)

// -----
// expected-error@+1 {{expected '<'}}
omp.tile (%a, %b) sizes(%n : i32)

// -----
// expected-error@+1 {{expected ','}}
%0 = omp.target_allocmem %n : i32 f32

// -----
// expected-error@+1 {{expected 2 ranges, one for each induction variable}}
%0 = omp.iterator(%i, %j) = (%n to %n step %n) {} -> !omp.iterated<!llvm.ptr>

// -----
// expected-error@+1 {{expected one of: bare, generic, spmd, spmd_no_loop}}
omp.target kernel_type(simt) {}

// -----
// expected-error@+1 {{cannot have both 'ompx_bare' and another kernel type}}
omp.target kernel_type(spmd) ompx_bare {}

// -----
// expected-error@+1 {{duplicate access group}}
omp.target dyn_groupprivate(cgroup, cgroup, %n : i32) {}

// -----
// expected-error@+1 {{duplicate fallback}}
omp.target dyn_groupprivate(fallback(null), fallback(abort), %n : i32) {}

// -----
// expected-error@+1 {{duplicate size}}
omp.target dyn_groupprivate(%n : i32, %n : i32) {}

// -----
// expected-error@+1 {{dyn_groupprivate modifiers require a size operand}}
omp.target dyn_groupprivate(cgroup) {}

// -----
// expected-error@+1 {{must have 12 elements, but got 13}}
"omp.target"() <{operandSegmentSizes = array<i32: 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0>}> ({}) : () -> ()
