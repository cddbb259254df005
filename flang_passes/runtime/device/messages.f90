! What a kernel tells the host: the values that it prints, and why it stops. messages.c reads them,
! and has the same layouts and numbers.
module device_messages
  use device_bytes
  implicit none

  enum, bind(c)
    enumerator :: begin_list = 1, begin_format, advance, items, end_statement
    enumerator :: stop_code = 1, stop_text, fatal_error
  end enum

  type, bind(c) :: message_entry
    integer(8) :: mark, statement
    integer(4) :: action, detail
    integer(8) :: size, count
  end type

  type, bind(c) :: message_header
    integer(8) :: used
    integer(4) :: stoppers, ending, code, is_error, is_quiet, text_length
    character :: text(480)
  end type

  integer(8), parameter :: header_size = 512, entry_size = 40
  integer(8), parameter :: capacity = 16*1024**2 - header_size, mark = int(z'466c616e67507921', 8)

  ! The runtime sets this to the address of pinned host memory.
  integer(8), bind(c, name='__flang_py_messages') :: buffer = 0

  interface
    subroutine trap() bind(c, name='__flang_py_trap')
    end subroutine
    subroutine fence() bind(c, name='__flang_py_fence')
    end subroutine
    subroutine sleep(nanoseconds) bind(c, name='__flang_py_sleep')
      integer(4), value :: nanoseconds
    end subroutine
  end interface
contains
  ! Gives the offset of a new entry. Without a statement, it begins one.
  integer(8) function open_entry(action, detail, size, count, statement) result(offset)
    integer(4), value :: action, detail
    integer(8), value :: size, count
    integer(8), intent(in), optional :: statement
    type(message_header) :: header
    type(message_entry) :: new
    integer(8) :: bytes
    pointer (header_address, header), (address, new)
    bytes = entry_size + (size*count + 7)/8*8
    header_address = buffer
    call reserve(header%used)
    if (offset + bytes > capacity) then
      offset = -1
      return
    end if
    address = buffer + header_size + offset
    new%statement = offset
    if (present(statement)) new%statement = statement
    new%action = action
    new%detail = detail
    new%size = size
    new%count = count
  contains
    subroutine reserve(used)
      integer(8) :: used
      !$omp atomic capture
      offset = used
      used = used + bytes
      !$omp end atomic
    end subroutine
  end function

  integer(8) function items_of(offset)
    integer(8), value :: offset
    items_of = buffer + header_size + offset + entry_size
  end function

  subroutine close_entry(offset)
    integer(8), value :: offset
    call set_integer(buffer + header_size + offset, 8_8, mark + offset)
  end subroutine

  ! An entry with one item. Gives its offset, which is negative if the buffer is full.
  integer(8) function add_entry(action, detail, item, size, statement) result(offset)
    integer(4), value :: action, detail
    integer(8), value :: item, size
    integer(8), intent(in), optional :: statement
    offset = open_entry(action, detail, size, 1_8, statement)
    if (offset < 0) return
    call copy_bytes(items_of(offset), item, size)
    call close_entry(offset)
  end function

  ! The first thread to come here says why. The others wait for it, since a trap ends them all.
  subroutine end_program(ending, code, text, length, is_error, is_quiet)
    integer(4), value :: ending, code
    integer(8), value :: text, length
    logical(c_bool), value :: is_error, is_quiet
    type(message_header) :: header
    pointer (address, header)
    address = buffer
    call report(header%stoppers, header%ending)
    call trap()
  contains
    subroutine report(stoppers, reported)
      integer(4) :: stoppers, reported, earlier, seen
      call fence()
      !$omp atomic capture
      earlier = stoppers
      stoppers = stoppers + 1
      !$omp end atomic
      if (earlier == 0) then
        header%code = code
        header%is_error = merge(1, 0, is_error)
        header%is_quiet = merge(1, 0, is_quiet)
        header%text_length = int(min(length, size(header%text, kind=8)))
        call copy_bytes(loc(header%text), text, int(header%text_length, 8))
        call fence()
        !$omp atomic write
        reported = ending
        call fence()
      end if
      do
        !$omp atomic read
        seen = reported
        if (seen /= 0) exit
        call sleep(100)
      end do
    end subroutine
  end subroutine

  subroutine fail(text)
    character(*), intent(in) :: text
    call end_program(fatal_error, 0, loc(text), len(text, 8), .true._1, .false._1)
  end subroutine

  subroutine stop_with_code(code, is_error, is_quiet) bind(c, name='_FortranAStopStatement')
    integer(4), value :: code
    logical(c_bool), value :: is_error, is_quiet
    call end_program(stop_code, code, 0_8, 0_8, is_error, is_quiet)
  end subroutine

  subroutine stop_with_text(text, length, is_error, is_quiet) &
      bind(c, name='_FortranAStopStatementText')
    type(*) :: text(*)
    integer(8), value :: length
    logical(c_bool), value :: is_error, is_quiet
    call end_program(stop_text, 0, loc(text), length, is_error, is_quiet)
  end subroutine

  subroutine report_error(text, file, line) bind(c, name='_FortranAReportFatalUserError')
    integer(1) :: text(*)
    type(*) :: file
    integer(4), value :: line
    integer(8) :: length
    length = 0
    do while (text(length + 1) /= 0)
      length = length + 1
    end do
    call end_program(fatal_error, 0, loc(text), length, .true._1, .false._1)
  end subroutine
end module
