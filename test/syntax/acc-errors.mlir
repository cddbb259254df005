// RUN: fir-opt-py --split-input-file --verify-diagnostics %s

// expected-error@+1 {{expected 'var'}}
%0 = acc.create ptr(%x : !fir.ref<i8>) -> !fir.ref<i8>

// -----
// expected-error@+1 {{expected ')'}}
%0 = acc.create varPtr(%x : !fir.ref<i8>) varType(i8, i8) -> !fir.ref<i8>

// -----
// expected-error@+1 {{expected 'accVar'}}
acc.delete varPtr(%x : !fir.ref<i8>)

// -----
// expected-error@+1 {{expected valid '@'-identifier}}
%0 = acc.private varPtr(%x : !fir.ref<i8>) recipe("r") -> !fir.ref<i8>

// -----
// expected-error@+1 {{expected one of: acc_copyin,}}
%0 = acc.create varPtr(%x : !fir.ref<i8>) dataClause(copy) -> !fir.ref<i8>

// -----
// expected-error@+1 {{`name` clause can appear at most once}}
%0 = acc.create varPtr(%x : !fir.ref<i8>) name("a") name("b") -> !fir.ref<i8>

// -----
// expected-error@+1 {{duplicate key 'name'}}
%0 = acc.create varPtr(%x : !fir.ref<i8>) name("a") -> !fir.ref<i8> {name = "b"}

// -----
// expected-error@+1 {{duplicate or unknown property 'flags'}}
%0 = acc.create varPtr(%x : !fir.ref<i8>) <flags = [zero]> -> !fir.ref<i8>

// -----
// expected-error@+1 {{duplicate or unknown property 'modifiers'}}
%0 = acc.create varPtr(%x : !fir.ref<i8>) <modifiers = [zero], modifiers = [always]> -> !fir.ref<i8>

// -----
// expected-error@+1 {{expected a property's name}}
%0 = acc.create varPtr(%x : !fir.ref<i8>) <1> -> !fir.ref<i8>

// -----
// expected-error@+1 {{unknown property 'note'}}
%0 = acc.create varPtr(%x : !fir.ref<i8>) <{note}> -> !fir.ref<i8>

// -----
// expected-error@+1 {{expected one of: none, zero,}}
%0 = acc.create varPtr(%x : !fir.ref<i8>) <modifiers = "zero,never"> -> !fir.ref<i8>

// -----
// expected-error@+1 {{expected ','}}
%0 = acc.create varPtr(%x : !fir.ref<i8>) <modifiers = "zero always"> -> !fir.ref<i8>

// -----
// expected-error@+1 {{expected ']'}}
%0 = acc.create varPtr(%x : !fir.ref<i8>) <modifiers = [zero> -> !fir.ref<i8>

// -----
// expected-error@+1 {{expected compute construct name}}
acc.loop combined(data) {}

// -----
// expected-error@+1 {{expected 1 operands}}
acc.loop control(%i : i8) = (%a, %b : i8, i8) to (%c : i8) step (%d : i8) {}

// -----
// expected-error@+1 {{expect at least one of num, dim or static values}}
acc.loop gang({size=%n : i8}) {}

// -----
// expected-error@+1 {{new value expected after comma}}
acc.loop gang({num=%n : i8,}) {}

// -----
// expected-error@+1 {{expected '{'}}
acc.loop tile(%n : i8) {}

// -----
// expected-error@+1 {{expected '['}}
acc.loop {} seq(#acc.device_type<host>)

// -----
// expected-error@+1 {{invalid kind of attribute specified}}
acc.parallel num_workers(%n : i8 ["host"]) {}

// -----
// expected-error@+1 {{expected attribute value}}
acc.parallel async([]) {}

// -----
// expected-error@+1 {{expected ')'}}
acc.parallel async([#acc.device_type<host>] %n : i8) {}

// -----
// expected-error@+1 {{expected ':'}}
acc.parallel wait({devnum %n : i8}) {}

// -----
// expected-error@+1 {{expected SSA operand}}
acc.parallel num_gangs({}) {}

// -----
// expected-error@+1 {{expected ':'}}
acc.wait async(%a, %b : i8, i8)

// -----
// expected-error@+1 {{got 2 operands and 1 types}}
acc.enter_data wait(%a, %b : i8)

// -----
// expected-error@+1 {{expected 'dim'}}
acc.routine @r func(@f) gang(num: 1)

// -----
// expected-error@+1 {{expected symbol reference or string attribute}}
acc.routine @r func(@f) bind(1)

// -----
// expected-error@+1 {{cannot have 'wait_devnum' and a 'wait' clause with device types}}
acc.kernel_environment wait_devnum(%d : i8) wait({%q : i8}) {}

// -----
// expected-error@+1 {{requires 0 or 1 async operand, but found 2}}
"acc.kernel_environment"(%q, %q) <{operandSegmentSizes = array<i32: 0, 2, 0, 0>}> ({}) : (i8, i8) -> ()

// -----
// expected-error@+1 {{must have 5 elements, but got 7}}
%0 = "acc.bounds"() <{operandSegmentSizes = array<i32: 0, 0, 0, 0, 0, 0, 0>}> : () -> !acc.data_bounds_ty

// -----
// expected-error@+1 {{expected '='}}
acc.compute_region launch(%w) {}

// -----
// expected-error@+1 {{got 1 operands and 2 types}}
acc.compute_region ins(%a = %x) : (i8, i8) {}

// -----
// expected-error@+1 {{requires attribute 'origin'}}
acc.compute_region {}

// -----
// expected-error@+1 {{requires attribute 'par_dim'}}
%0 = acc.par_width

// -----
// expected-error@+1 {{expected one of: sequential, thread_x,}}
%0 = acc.par_width par_dim(#acc.par_dim<warp>)

// -----
// expected-error@+1 {{expected ']'}}
%0 = acc.privatize [#acc<par_dims[]> : () -> !acc.private_type<i8>

// -----
// expected-error@+1 {{expected 'descKind'}}
%0 = acc.map_info varPtr(%x : !fir.ref<i8>) mapFlags(to) -> !fir.ref<i8>

// -----
// expected-error@+1 {{integer value too large}}
acc.wait attributes {acc.chunk_size = #acc.chunk_size<9223372036854775808>}
