// The C++ library: std in freestanding C++, and cuda::std in CUDA. With -DHOST, the host's library vouches for the assertions.
#if defined(__CUDACC__) && !defined(HOST)
#include <cuda/std/array>
#include <cuda/std/bit>
#include <cuda/std/cmath>
#include <cuda/std/cstdint>
#include <cuda/std/functional>
#include <cuda/std/limits>
#include <cuda/std/span>
#include <cuda/std/tuple>
#include <cuda/std/type_traits>
#include <cuda/std/utility>
namespace lib = cuda::std;
#else
#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <limits>
#include <new>
#include <numbers>
#include <numeric>
#include <span>
#include <tuple>
#include <type_traits>
#include <utility>
#define HAS_ALGORITHMS
namespace lib = std;
#endif

#ifdef __CUDACC__
#define KERNEL extern "C" __global__
#define THREAD (blockIdx.x * blockDim.x + threadIdx.x)
#else
#include <tricc/kernel.h>
#define KERNEL extern "C" __attribute__((device_kernel))
#define THREAD get_global_id(0)
#endif

#define SAME(...) static_assert(lib::is_same_v<__VA_ARGS__>)
enum class Small : short {};
struct Twice { constexpr long operator()(int x) const { return 2 * x; } };
SAME(lib::decay_t<const int (&)[3]>, const int *);
SAME(lib::remove_cvref_t<const volatile int &&>, int);
SAME(lib::remove_pointer_t<int **const>, int *);
SAME(lib::remove_all_extents_t<int[][2]>, int);
SAME(lib::add_lvalue_reference_t<void>, void);
SAME(lib::make_unsigned_t<const long long>, const unsigned long long);
SAME(lib::make_signed_t<Small>, short);
SAME(lib::make_signed_t<char>, signed char);
SAME(lib::common_type_t<char, unsigned, float>, float);
SAME(lib::invoke_result_t<Twice, char>, long);
SAME(lib::tuple_element_t<1, const lib::tuple<int, char>>, const char);
SAME(decltype(lib::get<0>(lib::declval<lib::pair<int, char>>())), int &&);
SAME(lib::make_index_sequence<2>, lib::index_sequence<0, 1>);
static_assert(lib::conjunction_v<lib::is_signed<float>, lib::negation<lib::is_integral<Small>>> && !lib::disjunction_v<>);
static_assert(lib::is_invocable_v<Twice, int> && !lib::is_invocable_v<Twice> && lib::extent_v<int[2][3], 1> == 3 && lib::rank_v<int[2][3]> == 2);
static_assert(lib::is_trivially_copyable_v<lib::array<int, 2>> && sizeof(lib::array<short, 3>) == 6 && lib::is_nothrow_copy_assignable_v<int>);

template <class T> using limits = lib::numeric_limits<T>;
static_assert(limits<signed char>::min() == -128 && limits<unsigned short>::max() == 65535 && limits<bool>::max() && limits<const int>::lowest() == -2147483647 - 1);
static_assert(limits<unsigned long long>::max() == ~0ull && limits<long long>::digits10 == 18 && limits<unsigned>::is_modulo && !limits<Small>::is_specialized);
static_assert(limits<float>::lowest() == -0x1.fffffep127f && limits<float>::max_digits10 == 9 && limits<double>::max_digits10 == 17 && limits<double>::epsilon() == 0x1p-52);
static_assert(lib::countl_zero(lib::uint8_t(3)) == 6 && lib::countr_zero(0ull) == 64 && lib::countl_one(lib::uint16_t(0xe000)) == 3 && lib::bit_ceil(17u) == 32 && lib::bit_floor(17u) == 16);
static_assert(lib::rotl(lib::uint8_t(0x81), 1) == 3 && lib::rotr(1u, -33) == 2 && lib::rotl(5u, 0) == 5);
static_assert(lib::make_tuple(1, 2.0) < lib::make_tuple(1, 3.0) && lib::make_tuple(2, 0) > lib::make_tuple(1, 5) && lib::pair(1, 2) != lib::pair(1, 3));
static_assert(lib::apply(lib::minus<>(), lib::tuple(5, 3)) == 2 && lib::array{1, 2} < lib::array{1, 3});

#ifdef HAS_ALGORITHMS
constexpr bool algorithms() {
  int a[6] = {}, b[6] = {};
  std::iota(std::begin(a), std::end(a), 1);
  bool rotates = std::rotate(a, a + 2, a + 6) == a + 4 && a[0] == 3 && a[5] == 2;
  std::partial_sum(a, a + 6, b);
  return rotates && b[5] == 21 && std::is_sorted(b, b + 6) && !std::is_sorted(a, a + 6) && std::upper_bound(b, b + 6, 7) == b + 2 && !std::binary_search(b, b + 6, 8) &&
         std::count_if(a, a + 6, [](int x) { return x > 2; }) == 4 && *std::max_element(a, a + 6) == 6 && std::inner_product(a, a + 2, b, 1) == 38 &&
         !std::equal(a, a + 2, a, a + 3) && std::equal(a, a + 1, b) && std::reduce(a, a + 6) == 21 && std::gcd(-12, 18) == 6 && std::lcm(4, -6) == 12 &&
         std::min({3, 1, 2}) == 1 && std::minmax(2, 1).second == 2 && std::numbers::sqrt2_v<float> == 1.41421356f;
}
static_assert(algorithms());
#endif

struct Output { int sum, ones, exponent, first, second, least, median, rank; };

KERNEL void library(const lib::array<int, 9> *in, Output *out) {
  lib::array<int, 9> values = in[THREAD];
  Output o = {};
  for (int x : lib::span<const int>(values).subspan(2, 5)) o.sum += x;
  o.ones = lib::popcount(unsigned(values.back()));
  o.exponent = lib::bit_cast<int>(lib::fabs(float(values[1]))) >> 23;
  auto [a, b] = lib::make_pair(values[0], lib::get<3>(values));
  lib::swap(a, b);
  lib::tie(o.first, o.second) = lib::make_tuple(a, b);
  o.least = limits<int>::max();
#ifdef HAS_ALGORITHMS
  o.least = std::clamp(std::min({values[4], values[5], o.least}), -100, 100);
  std::sort(values.begin(), values.end(), std::greater<int>());
  o.median = values[4];
  o.rank = std::lower_bound(values.begin(), values.end(), 0, std::greater<>()) - values.begin();
  new (out + THREAD) Output(o);
#else
  out[THREAD] = o;
#endif
}
