! The C API for Fortran 2008 callers: compile this module with your program. warptab.h describes each call.
! C has unsigned integers where this has signed ones, so a word's top bit reads as a sign.
module warptab
  use, intrinsic :: iso_c_binding
  implicit none

  integer(c_int), parameter :: warptab_ok = 0, warptab_out_of_range = 1, warptab_invalid_argument = 2, &
                               warptab_no_device = 3, warptab_cuda_error = 4, warptab_system_error = 5
  integer(c_int), parameter :: warptab_float = 0, warptab_double = 1, warptab_int8 = 3, warptab_uint8 = 4, &
                               warptab_int16 = 5, warptab_uint16 = 6, warptab_int32 = 7, warptab_uint32 = 8, &
                               warptab_int64 = 9, warptab_uint64 = 10
  ! For an array (points, dimensions), and for an array (dimensions, points).
  integer(c_int), parameter :: warptab_dimension_major = 0, warptab_point_major = 1
  integer(c_int), parameter :: warptab_uniform = 1, warptab_normal = 2
  integer(c_int), parameter :: warptab_shift = 1, warptab_lms = 2, warptab_owen = 3
  integer(c_int), parameter :: warptab_scipy_seed = 4, warptab_scipy_rng = 5, warptab_pytorch_seed = 6

  type, bind(c) :: warptab_info
    integer(c_int64_t) :: last_position
    integer(c_int32_t) :: dimensions, bits, inputs, outputs, first_member, members
    integer(c_int) :: input_type, output_type
  end type

  type, bind(c) :: warptab_points
    integer(c_int64_t) :: first = 0, count = 0, stride = 0, seed = 0
    integer(c_int32_t) :: dimensions = 0
    integer(c_int) :: layout = 0, output = 0, scramble = 0
  end type

  type, bind(c) :: warptab_lookups
    integer(c_int64_t) :: count = 0, member = 0
    type(c_ptr) :: members = c_null_ptr, inputs = c_null_ptr, outputs = c_null_ptr, gradients = c_null_ptr
  end type

  ! A library's own function is declared as: procedure(warptab_finder), bind(c) :: NAME_find
  abstract interface
    integer(c_int) function warptab_finder(name, table) bind(c)
      import
      character(kind=c_char), intent(in) :: name(*)
      type(c_ptr), intent(out) :: table
    end function
  end interface

  interface
    integer(c_int) function warptab_describe(table, info) bind(c)
      import
      type(c_ptr), value :: table
      type(warptab_info), intent(out) :: info
    end function

    integer(c_int) function warptab_fill(table, points, type, buffer, size, threads) bind(c)
      import
      type(c_ptr), value :: table, buffer
      type(warptab_points), intent(in) :: points
      integer(c_int), value :: type, threads
      integer(c_int64_t), value :: size
    end function

    integer(c_int) function warptab_fill_cuda(table, points, type, buffer, size, stream) bind(c)
      import
      type(c_ptr), value :: table, buffer, stream
      type(warptab_points), intent(in) :: points
      integer(c_int), value :: type
      integer(c_int64_t), value :: size
    end function

    integer(c_int) function warptab_fill_draws(table, law, points, type, buffer, size, threads) bind(c)
      import
      type(c_ptr), value :: table, law, buffer
      type(warptab_points), intent(in) :: points
      integer(c_int), value :: type, threads
      integer(c_int64_t), value :: size
    end function

    integer(c_int) function warptab_fill_draws_cuda(table, law, points, type, buffer, size, stream) bind(c)
      import
      type(c_ptr), value :: table, law, buffer, stream
      type(warptab_points), intent(in) :: points
      integer(c_int), value :: type
      integer(c_int64_t), value :: size
    end function

    integer(c_int) function warptab_evaluate(table, member, type, inputs, outputs, count, threads) bind(c)
      import
      type(c_ptr), value :: table, inputs, outputs
      integer(c_int64_t), value :: member, count
      integer(c_int), value :: type, threads
    end function

    integer(c_int) function warptab_look_up(table, lookups, type, threads) bind(c)
      import
      type(c_ptr), value :: table
      type(warptab_lookups), intent(in) :: lookups
      integer(c_int), value :: type, threads
    end function

    integer(c_int) function warptab_look_up_cuda(table, lookups, type, stream) bind(c)
      import
      type(c_ptr), value :: table, stream
      type(warptab_lookups), intent(in) :: lookups
      integer(c_int), value :: type
    end function

    integer(c_int) function warptab_evaluate_cuda(table, member, type, inputs, outputs, count, stream) bind(c)
      import
      type(c_ptr), value :: table, inputs, outputs, stream
      integer(c_int64_t), value :: member, count
      integer(c_int), value :: type
    end function
  end interface

contains

  ! warptab_last_error, as a Fortran string.
  function warptab_message() result(message)
    character(:), allocatable :: message
    character(kind=c_char), pointer :: letters(:)
    interface
      type(c_ptr) function warptab_last_error() bind(c)
        import
      end function
    end interface

    call c_f_pointer(warptab_last_error(), letters, [256])
    message = ''
    do while (letters(len(message) + 1) /= c_null_char)
      message = message // letters(len(message) + 1)
    end do
  end function
end module
