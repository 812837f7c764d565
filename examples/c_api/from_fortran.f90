! Draws Sobol points and looks values up, from Fortran.
program from_fortran
  use warptab
  implicit none
  procedure(warptab_finder), bind(c) :: model_find
  type(c_ptr) :: paths, vapour
  type(warptab_info) :: info
  real(c_double), target :: u(2, 4)
  real(c_float), target :: kelvin(2) = [280, 295], pascal(2)

  call check(model_find('paths' // c_null_char, paths))
  call check(warptab_fill(paths, warptab_points(count=4, dimensions=2, layout=warptab_point_major), &
                          warptab_double, c_loc(u), size(u, kind=c_int64_t), threads=1))
  print '(2f6.2)', u
  if (any(u(1, :) /= [0.0, 0.5, 0.75, 0.25]) .or. any(u(2, :) /= [0.0, 0.5, 0.25, 0.75])) error stop 1

  call check(model_find('vapour' // c_null_char, vapour))
  call check(warptab_describe(vapour, info))
  call check(warptab_evaluate(vapour, 0_c_int64_t, info%output_type, c_loc(kelvin), c_loc(pascal), 2_c_int64_t, 1))
  if (info%inputs /= 1 .or. any(abs(pascal - [990, 2730]) > 0.01)) error stop 1

  if (model_find('path' // c_null_char, paths) /= warptab_invalid_argument) error stop 1
  if (warptab_message() /= "there is no table 'path'; the library has paths, vapour") error stop 1

contains

  subroutine check(status)
    integer(c_int), intent(in) :: status
    if (status == warptab_ok) return
    print *, warptab_message()
    error stop 2
  end subroutine
end program
