// A kernel after compute lowering, with one private variable of each kind.
!tile = memref<32x32xf64>
!halo = memref<6144xf64>
!row = memref<128xf32>
!line = memref<?xf32>
!sum = memref<f32>

func.func @stencil(%n: index) {
  %c4 = arith.constant 4 : index
  %tile = acc.privatize : () -> !acc.private_type<!tile>
  %halo = acc.privatize : () -> !acc.private_type<!halo>
  %line = acc.privatize(%n) : (index) -> !acc.private_type<!line>
  %sum = acc.privatize : () -> !acc.private_type<!sum>
  %row = acc.privatize : () -> !acc.private_type<!row>
  %gangs = acc.par_width par_dim(#acc.par_dim<block_x>)
  %workers = acc.par_width %c4 par_dim(#acc.par_dim<thread_y>)
  %lanes = acc.par_width par_dim(#acc.par_dim<thread_x>)
  acc.compute_region launch(%g = %gangs, %w = %workers, %v = %lanes)
      ins(%0 = %tile, %1 = %halo, %2 = %line, %3 = %sum, %4 = %row)
      : (!acc.private_type<!tile>, !acc.private_type<!halo>, !acc.private_type<!line>,
         !acc.private_type<!sum>, !acc.private_type<!row>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %flags = acc.gpu_shared_memory <num_copies = 1, static_upper_bound_bytes = 100>
        : () -> memref<100xi8, #gpu.address_space<workgroup>>
    %a = acc.private_local %0 {acc.var_name = #acc.var_name<"tile">} : (!acc.private_type<!tile>) -> !tile
    %b = acc.private_local %1 {acc.var_name = #acc.var_name<"halo">} : (!acc.private_type<!halo>) -> !halo
    %c = acc.private_local %2 {acc.var_name = #acc.var_name<"line">} : (!acc.private_type<!line>) -> !line
    scf.parallel (%j) = (%c0) to (%w) step (%c1) {
      %d = acc.private_local %4 {acc.var_name = #acc.var_name<"row">} : (!acc.private_type<!row>) -> !row
      scf.parallel (%i) = (%c0) to (%v) step (%c1) {
        %e = acc.private_local %3 {acc.var_name = #acc.var_name<"sum">} : (!acc.private_type<!sum>) -> !sum
        scf.reduce
      } {acc.par_dims = #acc<par_dims[thread_x]>}
      scf.reduce
    } {acc.par_dims = #acc<par_dims[thread_y]>}
  } <{origin = "acc.parallel"}>
  return
}
