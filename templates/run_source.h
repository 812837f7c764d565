// Prints an array of a user's C or C++ source, for the key `run`: a line with its element type, and a line with its
// values in Python's notation. This file is compiled after that source, so it includes no header and uses no name that
// the source's macros are likely to have taken.

#define WARPTAB_IS_REAL(T) ((T)0.5 == 0.5)
#define WARPTAB_IS_SIGNED(T) ((T)-1 < (T)0)
#define WARPTAB_PRINT_TYPE(T) \
  __builtin_printf("%s%d\n", WARPTAB_IS_REAL(T) ? "float" : WARPTAB_IS_SIGNED(T) ? "int" : "uint", (int)(8 * sizeof(T)))
#define WARPTAB_PRINT_NUMBER(T, number)                                   \
  (WARPTAB_IS_REAL(T)     ? __builtin_printf("%.17e", (double)(number))   \
   : WARPTAB_IS_SIGNED(T) ? __builtin_printf("%lld", (long long)(number)) \
                          : __builtin_printf("%llu", (unsigned long long)(number)))

#ifdef __cplusplus

template <class warptab_type>
constexpr bool warptab_is_list = requires(const warptab_type& warptab_item) {
  warptab_item.begin();
};
template <class warptab_type, unsigned long warptab_size>
constexpr bool warptab_is_list<warptab_type[warptab_size]> = true;

// Prints either the values or their type.
template <class warptab_type>
void warptab_print(const warptab_type& warptab_item, bool warptab_values) {
  if constexpr (warptab_is_list<warptab_type>) {
    if (warptab_values) __builtin_printf("[");
    for (const auto& warptab_element : warptab_item) {
      warptab_print(warptab_element, warptab_values);
      if (!warptab_values) return;
      __builtin_printf(",");
    }
    if (warptab_values) __builtin_printf("]");
  } else {
    static_assert(
        requires { (double)warptab_item; }, "run takes arrays and containers of numbers, and no pointers or structs");
    warptab_values ? WARPTAB_PRINT_NUMBER(warptab_type, warptab_item) : WARPTAB_PRINT_TYPE(warptab_type);
  }
}

#define WARPTAB_PRINT(...) (warptab_print(__VA_ARGS__, false), warptab_print(__VA_ARGS__, true))

#else

// C has no templates. Each of five steps takes an array's type to that of its rows, and leaves any other as it is.
#define WARPTAB_IS_ARRAY(T) (__builtin_classify_type(*(T*)0) == __builtin_classify_type((T*)0))
#define WARPTAB_STEP(T, Row)                                                                                         \
  typedef __typeof__(*__builtin_choose_expr(WARPTAB_IS_ARRAY(T), *(T*)0, (T*)0)) Row;                                \
  _Static_assert(!__builtin_types_compatible_p(T, Row*), "run takes arrays of numbers, and no pointers or structs"); \
  if (WARPTAB_IS_ARRAY(T)) warptab_shape[warptab_rank++] = sizeof(T) / sizeof(Row)

#define WARPTAB_PRINT(array)                                                                                           \
  do {                                                                                                                 \
    unsigned long warptab_shape[5], warptab_rank = 0, warptab_at;                                                      \
    typedef __typeof__(array) warptab_0;                                                                               \
    WARPTAB_STEP(warptab_0, warptab_1);                                                                                \
    WARPTAB_STEP(warptab_1, warptab_2);                                                                                \
    WARPTAB_STEP(warptab_2, warptab_3);                                                                                \
    WARPTAB_STEP(warptab_3, warptab_4);                                                                                \
    WARPTAB_STEP(warptab_4, warptab_type);                                                                             \
    WARPTAB_PRINT_TYPE(warptab_type);                                                                                  \
    __builtin_printf("reshape([");                                                                                     \
    for (warptab_at = 0; warptab_at < sizeof(array) / sizeof(warptab_type); ++warptab_at) {                            \
      WARPTAB_PRINT_NUMBER(warptab_type, ((const warptab_type*)&(array))[warptab_at]);                                 \
      __builtin_printf(",");                                                                                           \
    }                                                                                                                  \
    __builtin_printf("], [");                                                                                          \
    for (warptab_at = 0; warptab_at < warptab_rank; ++warptab_at) __builtin_printf("%lu,", warptab_shape[warptab_at]); \
    __builtin_printf("])");                                                                                            \
  } while (0)

#endif
