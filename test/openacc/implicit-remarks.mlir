// RUN: fir-opt-py --acc-implicit-routine --acc-implicit-declare --acc-implicit-data \
// RUN:   --remarks-filter=. --verify-diagnostics %s
// RUN: fir-opt-py --acc-implicit-routine --acc-implicit-declare --acc-implicit-data \
// RUN:   --mlir-pass-statistics %s -o /dev/null 2>&1 | FileCheck %s

// CHECK-DAG: 1 routines added
// CHECK-DAG: 1 addresses hoisted
// CHECK-DAG: 1 globals declared
// CHECK-DAG: 1 firstprivate clauses added

fir.global @_QMmEcount : i32
// expected-remark@+1 {{'limit' is declared for the device}}
fir.global @limit constant : i32
func.func private @step()
// expected-remark@+1 {{'twin' is bound to another function}}
acc.routine @r func(@twin) bind("other")
func.func private @twin()

func.func @f(%raw: !llvm.ptr {fir.bindc_name = "raw"}, %code: () -> ()) {
  // expected-remark@+2 {{'count' gets 'firstprivate'}}
  // expected-remark@+1 {{'raw' gets 'present'}}
  acc.serial {
    // expected-remark@+1 {{'_QMmEcount' is left to be mapped}}
    %count = fir.address_of(@_QMmEcount) : !fir.ref<i32>
    %limit = fir.address_of(@limit) : !fir.ref<i32>
    fir.load %count : !fir.ref<i32>
    llvm.load %raw : !llvm.ptr -> i32
    // expected-remark@+1 {{'step' becomes a routine}}
    fir.call @step() : () -> ()
    // expected-remark@+1 {{the callee is only known at run time}}
    fir.call %code() : () -> ()
    acc.yield
  }
  // expected-remark@+1 {{'default(none)' allows no implicit clause}}
  acc.serial {
    acc.yield
  } attributes {defaultAttr = #acc<defaultvalue none>}
  return
}
