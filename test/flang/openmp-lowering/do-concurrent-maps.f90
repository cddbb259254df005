! What a device cannot be given keeps a loop on the host.
! RUN: rm -rf %t && mkdir %t && flang -fc1 -fopenmp -emit-hlfir -module-dir %t %s -o %t/in.mlir
! RUN: fir-opt-py --omp-frontend-pipeline=do-concurrent-to-openmp=device %t/in.mlir 2> %t/said | FileCheck %s
! RUN: FileCheck %s --check-prefix=SAID < %t/said

module data
  type row
    integer :: n
    integer, allocatable :: cells(:)
    integer, pointer :: link(:)
  end type
  integer :: scale = 2
contains
  pure integer function scaled(i)
    integer, intent(in) :: i
    scaled = scale*i
  end function

  ! CHECK-LABEL: func @_QMdataPread_only(
  ! CHECK-DAG:   map_clauses(implicit, to) {{.*}}ECweights"
  ! CHECK-DAG:   map_clauses(implicit, to) {{.*}}Egiven"
  ! CHECK-DAG:   %[[DENSE:.*]] = fir.is_contiguous_box
  ! CHECK:       omp.target if(%[[DENSE]])
  subroutine read_only(given, section)
    integer, intent(in) :: given(3)
    integer :: section(:)
    integer, parameter :: weights(3) = [1, 2, 3]
    do concurrent (i = 1:3)
      section(i) = weights(i)*given(i)
    end do
  end subroutine

  ! CHECK-LABEL:   func @_QMdataPmapped_components(
  ! CHECK-COUNT-2: omp.target
  subroutine mapped_components(one, many)
    type(row) :: one, many(3)
    do concurrent (i = 1:3)
      one%cells(i) = one%n
    end do
    do concurrent (i = 1:3)
      many(i)%n = i
    end do
  end subroutine

  ! CHECK-LABEL: func @_QMdataPleft_on_host(
  ! CHECK-NOT:   omp.target
  subroutine left_on_host(one, many, a)
    type(row) :: one, many(3)
    integer :: a(3), offset
    ! SAID: stays serial: it may use a component of 'many' that is not mapped
    do concurrent (i = 1:3)
      many(i)%cells(1) = i
    end do
    ! SAID: stays serial: it may use a component of 'one' that is not mapped
    do concurrent (i = 1:3)
      one%link(i) = i
    end do
    ! SAID: stays serial: a procedure that it calls uses 'scale', which is not 'declare target'
    do concurrent (i = 1:3)
      a(i) = scaled(i)
    end do
    offset = 1
    ! SAID: stays serial: it calls an internal procedure that uses variables of its host
    do concurrent (i = 1:3)
      a(i) = shifted(i)
    end do
  contains
    pure integer function shifted(i)
      integer, intent(in) :: i
      shifted = i + offset
    end function
  end subroutine
end module
