// DEFINE: %{run} = fir-opt-py %s %plugin --mark -o /dev/null
// RUN: %{run} --remarks-filter='.*' 2>&1 | FileCheck %s --check-prefixes=PASSED,MISSED
// RUN: %{run} --remarks-filter-passed=mark 2>&1 | FileCheck %s --check-prefixes=PASSED,END
// RUN: %{run} --remarks-filter-missed='^ma' 2>&1 | FileCheck %s --check-prefixes=START,MISSED
// RUN: %{run} --remarks-filter=cuf 2>&1 | diff - /dev/null
// RUN: %{run} 2>&1 | diff - /dev/null

// START-NOT:   marked [mark]
// PASSED:      remarks.mlir:{{[0-9]+}}:1: remark: marked [mark]
// PASSED-NEXT: func.func private @new()
// MISSED:      gone.f90:7:3: remark: marked already [mark]
// END-NOT:     remark:

// RUN: not %{run} --remarks-filter='(' 2>&1 | FileCheck %s --check-prefix=BAD
// BAD: error: {{.*}}'--remarks-filter': invalid regular expression

func.func private @new()
func.func private @old() attributes {marked} loc("gone.f90":7:3)
