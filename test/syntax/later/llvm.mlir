// The attributes of llvm.load and llvm.store outside the dictionary.
// RUN: %python %root/test/syntax/roundtrip.py %s

module {
  llvm.func @f(%arg0: !llvm.ptr) {
    %0 = llvm.load %arg0 atomic syncscope("a<b") acquire <alignment = 4> {note = "<{"} : !llvm.ptr -> i32
    %1 = llvm.load %arg0 dereferenceable<bytes = 4> {note} : !llvm.ptr -> !llvm.ptr
    llvm.store %0, %arg0 <alignment = 8, nontemporal> : i32, !llvm.ptr
    llvm.store %0, %arg0 : i32, !llvm.ptr
    llvm.return
  }
}
