// RUN: fir-opt-py --cuf-convert --split-input-file --verify-diagnostics %s

func.func @no_layout() {
  // expected-error@+1 {{the module needs a 'dlti.dl_spec' to give the size of '!fir.type<t{x:f32}>'}}
  %0 = cuf.alloc !fir.type<t{x:f32}> {data_attr = #cuf.cuda<device>} -> !fir.ref<!fir.type<t{x:f32}>>
  return
}

// -----

func.func @no_size() {
  // expected-error@+1 {{cannot tell the size of 'none'}}
  %0 = cuf.alloc none {data_attr = #cuf.cuda<device>} -> !fir.ref<none>
  return
}

// -----

func.func @no_extent() {
  // expected-error@+1 {{needs an operand for each '?' of '!fir.array<?xf32>'}}
  %0 = cuf.alloc !fir.array<?xf32> {data_attr = #cuf.cuda<device>} -> !fir.ref<!fir.array<?xf32>>
  return
}

// -----

func.func @no_length() {
  // expected-error@+1 {{needs the length of '!fir.char<1,?>'}}
  %0 = cuf.alloc !fir.char<1,?> {data_attr = #cuf.cuda<device>} -> !fir.ref<!fir.char<1,?>>
  return
}

// -----

// expected-error@+1 {{'_FortranACUFMemFree' is declared, but not as LLVM 22's runtime defines it}}
func.func private @_FortranACUFMemFree(i32)
func.func @other_runtime(%a: !fir.ref<f32>) {
  cuf.free %a : !fir.ref<f32> {data_attr = #cuf.cuda<device>}
  return
}

// -----

func.func @no_global() {
  // expected-error@+1 {{refers to @missing, which is not a 'fir.global'}}
  cuf.sync_descriptor @missing
  return
}

// -----

!open = !fir.ref<!fir.array<?xf32>>
func.func @no_shape(%a: !open) {
  // expected-error@+1 {{does not give the extents of its arrays}}
  cuf.data_transfer %a to %a {transfer_kind = #cuf.cuda_transfer<host_device>} : !open, !open
  return
}

// -----

!string = !fir.ref<!fir.char<1,?>>
func.func @undeclared_string(%a: !string) {
  // expected-error@+1 {{does not give the length of '!fir.char<1,?>'}}
  cuf.data_transfer %a to %a {transfer_kind = #cuf.cuda_transfer<host_device>} : !string, !string
  return
}

// -----

func.func @wide_padding(%a: !fir.ref<!fir.char<4,2>>, %b: !fir.ref<!fir.char<4,3>>) {
  // expected-error@+1 {{cannot pad a string of kind 4}}
  cuf.data_transfer %a to %b {transfer_kind = #cuf.cuda_transfer<host_device>} : !fir.ref<!fir.char<4,2>>, !fir.ref<!fir.char<4,3>>
  return
}

// -----

func.func @conversion(%a: !fir.ref<i32>, %b: !fir.ref<f64>) {
  // expected-error@+1 {{cannot convert 'i32' on the device}}
  cuf.data_transfer %a to %b {transfer_kind = #cuf.cuda_transfer<device_device>} : !fir.ref<i32>, !fir.ref<f64>
  return
}

// -----

func.func @shared() {
  // expected-error@+1 {{cannot manage shared memory}}
  %0 = cuf.alloc f32 {data_attr = #cuf.cuda<shared>} -> !fir.ref<f32>
  return
}

// -----

// expected-error@+1 {{'_FortranACUFMemFree' is declared, but not as LLVM 22's runtime defines it}}
llvm.func @_FortranACUFMemFree()
func.func @other_dialect(%a: !fir.ref<f32>) {
  cuf.free %a : !fir.ref<f32> {data_attr = #cuf.cuda<device>}
  return
}
