// RUN: fir-opt-py %s | FileCheck %s --check-prefix=OLD
// RUN: fir-opt-py %s --syntax main > %t && FileCheck %s --check-prefix=MAIN < %t
// RUN: fir-opt-py %t | FileCheck %s --check-prefix=MAIN
// RUN: fir-opt-py %t -syntax=22 | FileCheck %s --check-prefix=OLD

// OLD:  acc.copyin {{.*}} {name = "a"}
// MAIN: acc.copyin {{.*}} name("a")
func.func @f(%a: !fir.ref<i32>) {
  %0 = acc.copyin varPtr(%a : !fir.ref<i32>) -> !fir.ref<i32> {name = "a"}
  return
}
