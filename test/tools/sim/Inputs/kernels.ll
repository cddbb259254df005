; Kernels for the simulator's tests. `kernel NAME {` is short for a kernel with one pointer %p, in
; which %t is the thread's number, %b the block's, %mine is &p[%t], and %s is &shared[%t].

target datalayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

@shared = internal addrspace(3) global [128 x i32] undef
@dynamic = external addrspace(3) global [0 x i8], align 4
@counter = addrspace(1) global i32 40
@table = addrspace(4) global [2 x i32] [i32 5, i32 6]
@format = private constant [17 x i8] c"%d%% %s %.1f%ld\0A\00"
@word = private constant [3 x i8] c"of\00"

declare ptr @malloc(i64)
declare void @free(ptr)
declare i32 @vprintf(ptr, ptr)

kernel number {
  store i32 %t, ptr %mine
}

kernel increment {
  %old = load i32, ptr %mine
  %new = add i32 %old, 1
  store i32 %new, ptr %mine
}

kernel strided {
  %far = getelementptr [16 x i32], ptr %p, i32 %t
  store i32 %t, ptr %far
}

kernel own_bytes {
  %byte = getelementptr i8, ptr %p, i32 %t
  %value = trunc i32 %t to i8
  store i8 %value, ptr %byte
}

kernel word_and_bytes {
  %first = icmp eq i32 %t, 0
  br i1 %first, label %word, label %byte
word:
  store i64 -1, ptr %p
  ret void
byte:
  %last = getelementptr i8, ptr %p, i32 7
  store i8 1, ptr %last
}

kernel same_value {
  store i32 7, ptr %p
  %seen = load i32, ptr %p
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %again = load i32, ptr %p
}

kernel different_values {
  store i32 %t, ptr %p
}

kernel all_read_one_writes {
  %seen = load i32, ptr %p
  %is_writer = icmp eq i32 %t, 5
  br i1 %is_writer, label %write, label %end
write:
  store i32 1, ptr %p
  br label %end
end:
}

kernel count {
  %old = atomicrmw add ptr %p, i32 1 monotonic
}

kernel count_and_read {
  %old = atomicrmw add ptr %p, i32 1 monotonic
  %seen = load i32, ptr %p
}

define void @exchange(ptr %mine, i32 %t, i32 %distance) {
  %partner = xor i32 %t, %distance
  %other = getelementptr i32, ptr addrspace(3) @shared, i32 %partner
  %value = load i32, ptr addrspace(3) %other
  store i32 %value, ptr %mine
  ret void
}

kernel across_warps_with_barrier {
  store i32 %t, ptr addrspace(3) %s
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  call void @exchange(ptr %mine, i32 %t, i32 32)
}

kernel across_warps_with_syncwarp {
  store i32 %t, ptr addrspace(3) %s
  call void @llvm.nvvm.bar.warp.sync(i32 -1)
  call void @exchange(ptr %mine, i32 %t, i32 32)
}

kernel in_warp_with_syncwarp {
  store i32 %t, ptr addrspace(3) %s
  call void @llvm.nvvm.bar.warp.sync(i32 -1)
  call void @exchange(ptr %mine, i32 %t, i32 16)
}

kernel in_warp_with_shuffle {
  store i32 %t, ptr addrspace(3) %s
  %unused = call i32 @llvm.nvvm.shfl.sync.idx.i32(i32 -1, i32 0, i32 0, i32 31)
  call void @exchange(ptr %mine, i32 %t, i32 16)
}

define void @sync_half_warp(i32 %t) {
  %shift = and i32 %t, 16
  %mask = shl i32 65535, %shift
  call void @llvm.nvvm.bar.warp.sync(i32 %mask)
  ret void
}

kernel in_half_warp {
  store i32 %t, ptr addrspace(3) %s
  call void @sync_half_warp(i32 %t)
  call void @exchange(ptr %mine, i32 %t, i32 8)
}

kernel across_half_warps {
  store i32 %t, ptr addrspace(3) %s
  call void @sync_half_warp(i32 %t)
  call void @exchange(ptr %mine, i32 %t, i32 16)
}

define void @sync_two_warps(i32 %t) {
  %pair = lshr i32 %t, 6
  %barrier = add i32 %pair, 1
  call void @llvm.nvvm.barrier.cta.sync.aligned.count(i32 %barrier, i32 64)
  ret void
}

kernel in_named_barrier {
  store i32 %t, ptr addrspace(3) %s
  call void @sync_two_warps(i32 %t)
  call void @exchange(ptr %mine, i32 %t, i32 32)
}

kernel across_named_barriers {
  store i32 %t, ptr addrspace(3) %s
  call void @sync_two_warps(i32 %t)
  call void @exchange(ptr %mine, i32 %t, i32 64)
}

define void @lock_and_add(ptr %p) {
  br label %spin
spin:
  %tried = cmpxchg ptr @lock, i32 0, i32 1 monotonic monotonic
  %has_lock = extractvalue {i32, i1} %tried, 1
  br i1 %has_lock, label %add, label %spin
add:
  %old = load i32, ptr %p
  call void @llvm.nvvm.nanosleep(i32 1)
  %new = add i32 %old, 1
  store i32 %new, ptr %p
  ret void
}
@lock = global i32 0

kernel lock_with_fence {
  call void @lock_and_add(ptr %p)
  call void @llvm.nvvm.membar.gl()
  store atomic i32 0, ptr @lock monotonic, align 4
}

kernel lock_without_fence {
  call void @lock_and_add(ptr %p)
  store atomic i32 0, ptr @lock monotonic, align 4
}

; Of two blocks, the one that ends last adds up what both stored.
kernel last_block_sums {
  %part = getelementptr i32, ptr %p, i32 %b
  store i32 21, ptr %part
  fence seq_cst
  %ticket = atomicrmw add ptr @lock, i32 1 monotonic
  %is_last = icmp eq i32 %ticket, 1
  br i1 %is_last, label %sum, label %end
sum:
  %second = getelementptr i32, ptr %p, i32 1
  %x = load i32, ptr %p
  %y = load i32, ptr %second
  %total = add i32 %x, %y
  store i32 %total, ptr %p
  store i32 0, ptr @lock
  br label %end
end:
}

kernel two_barriers {
  %is_low = icmp ult i32 %t, 40
  br i1 %is_low, label %low, label %all
low:
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  br label %all
all:
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
}

kernel exit_before_barrier {
  %is_low = icmp ult i32 %t, 40
  br i1 %is_low, label %low, label %high
high:
  call void @llvm.nvvm.exit()
  unreachable
low:
  %count = call i32 @llvm.nvvm.barrier.cta.red.popc.aligned.all(i32 0, i1 true)
  store i32 %count, ptr %mine
}

kernel skipped_shuffle {
  %is_low = icmp ult i32 %t, 8
  br i1 %is_low, label %low, label %all
low:
  %unused = call i32 @llvm.nvvm.shfl.sync.idx.i32(i32 -1, i32 0, i32 0, i32 31)
  br label %all
all:
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
}

kernel shuffle_up {
  %value = call i32 @llvm.nvvm.shfl.sync.up.i32(i32 -1, i32 %t, i32 2, i32 6144)
  store i32 %value, ptr %mine
}

kernel shuffle_down {
  %pair = call {i32, i1} @llvm.nvvm.shfl.sync.down.i32p(i32 -1, i32 %t, i32 2, i32 6175)
  %value = extractvalue {i32, i1} %pair, 0
  %is_in_range = extractvalue {i32, i1} %pair, 1
  %result = select i1 %is_in_range, i32 %value, i32 -1
  store i32 %result, ptr %mine
}

kernel shuffle_butterfly {
  %real = sitofp i32 %t to float
  %pair = call {float, i1} @llvm.nvvm.shfl.sync.bfly.f32p(i32 -1, float %real, i32 5, i32 31)
  %value = extractvalue {float, i1} %pair, 0
  %result = fptosi float %value to i32
  store i32 %result, ptr %mine
}

kernel shuffle_index {
  %value = call i32 @llvm.nvvm.shfl.sync.idx.i32(i32 -1, i32 %t, i32 3, i32 6175)
  store i32 %value, ptr %mine
}

kernel ballot {
  %is_low = icmp ult i32 %t, 35
  %value = call i32 @llvm.nvvm.vote.ballot.sync(i32 -1, i1 %is_low)
  store i32 %value, ptr %mine
}

kernel vote_all {
  %is_low = icmp ult i32 %t, 35
  %bit = call i1 @llvm.nvvm.vote.all.sync(i32 -1, i1 %is_low)
  %value = zext i1 %bit to i32
  store i32 %value, ptr %mine
}

kernel match_any {
  %pair = lshr i32 %t, 1
  %value = call i32 @llvm.nvvm.match.any.sync.i32(i32 -1, i32 %pair)
  store i32 %value, ptr %mine
}

kernel warp_sum {
  %value = call i32 @llvm.nvvm.redux.sync.add(i32 %t, i32 -1)
  store i32 %value, ptr %mine
}

kernel misaligned {
  %odd = getelementptr i8, ptr %p, i32 4
  %value = load i64, ptr %odd
}

kernel copy_beyond {
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 2000, i1 false)
}

kernel beyond_shared {
  store i32 %t, ptr addrspace(3) %s
}

kernel beyond_private {
  %slot = alloca [4 x i32]
  %element = getelementptr i32, ptr %slot, i32 %t
  store i32 %t, ptr %element
}

kernel dynamic_shared {
  %element = getelementptr i32, ptr addrspace(3) @dynamic, i32 %t
  store i32 %t, ptr addrspace(3) %element
}

kernel read_shared {
  %value = load i32, ptr addrspace(3) %s
  store i32 %value, ptr %mine
}

kernel shared_as_global {
  %generic = addrspacecast ptr addrspace(3) %s to ptr
  %global = addrspacecast ptr %generic to ptr addrspace(1)
  store i32 %t, ptr addrspace(1) %global
}

kernel write_constant {
  store i8 1, ptr @word
}

kernel use_variables {
  %old = load i32, ptr addrspace(1) @counter
  %step = load i32, ptr addrspace(4) @table
  %new = add i32 %old, %step
  store i32 %new, ptr addrspace(1) @counter
}

kernel use_heap {
  %block = call ptr @malloc(i64 4)
  store i32 %t, ptr %block
  %value = load i32, ptr %block
  store i32 %value, ptr %mine
  call void @free(ptr %block)
}

kernel use_freed_heap {
  %block = call ptr @malloc(i64 4)
  call void @free(ptr %block)
  store i32 %t, ptr %block
}

kernel print {
  %items = alloca {i32, ptr, double, i64}
  store {i32, ptr, double, i64} {i32 50, ptr @word, double 2.5, i64 8589934592}, ptr %items
  %count = call i32 @vprintf(ptr @format, ptr %items)
}

kernel trap {
  call void @llvm.trap()
}

kernel assembly {
  call void asm sideeffect "pmevent 1;", ""()
}

define void @recurse() {
  call void @recurse()
  ret void
}

kernel overflow_stack {
  call void @recurse()
}

define ptx_kernel void @by_value(i8 %small, ptr byval([2 x i64]) align 8 %pair, ptr %p) "nvvm.maxntid"="32" {
  %second = getelementptr i64, ptr %pair, i32 1
  %value = load i32, ptr %second
  %wide = sext i8 %small to i32
  %sum = add i32 %value, %wide
  store i32 %sum, ptr %p
  ret void
}
