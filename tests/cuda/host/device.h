// CUDA's built-in names, for the host's compiler, and the headers that CuPy gives every kernel.
#include <assert.h>
#include <math.h>
#include <stddef.h>
#include <string.h>

#include <initializer_list>
#include <type_traits>
#include <utility>

#define __CUDA_ARCH__ 800
#define __CUDACC_VER_MAJOR__ 13
#define __CUDACC_VER_MINOR__ 0
#define __global__
#define __device__
#define __host__
#define __noinline__
#define __forceinline__ inline
#define __constant__ static
#define __shared__ static __attribute__((aligned(16)))
#define __launch_bounds__(...)
#define __builtin_assume(...)
#define THRUST_NAMESPACE_BEGIN namespace thrust {
#define THRUST_NAMESPACE_END }
#define THRUST_NS_QUALIFIER ::thrust
#undef iszero
#define iszero cupy_iszero  // the C library has one too

template <class To, class From> To same_bits(From value) { return __builtin_bit_cast(To, value); }

// Threads: grid.cpp has the other side.
struct dim3 { unsigned x, y, z; };
constexpr int warpSize = 32;
extern "C" dim3 threadIdx, blockIdx, blockDim, gridDim;
extern "C" unsigned long long lanes[1024];
extern "C" void __syncthreads();
extern "C" void __syncwarp(unsigned mask = ~0u);
inline void __threadfence() {}

inline int own_lane() { return threadIdx.x % warpSize; }
template <class T> T from_lane(int lane, T value) {
  memcpy(lanes + threadIdx.x, &value, sizeof(T));
  __syncwarp();
  if (0 <= lane && lane < warpSize) memcpy(&value, lanes + threadIdx.x - own_lane() + lane, sizeof(T));
  __syncwarp();
  return value;
}
#define SHUFFLE(name, lane) \
  template <class T> T name(unsigned, T value, int n, int width = warpSize) { return from_lane(lane, value); }
SHUFFLE(__shfl_sync, own_lane() - own_lane() % width + n % width)
SHUFFLE(__shfl_up_sync, own_lane() - n)
SHUFFLE(__shfl_down_sync, own_lane() + n)
SHUFFLE(__shfl_xor_sync, own_lane() ^ n)

// Bits.
#define __popc __builtin_popcount
#define __popcll __builtin_popcountll
#define __float_as_int same_bits<int, float>
#define __float_as_uint same_bits<unsigned, float>
#define __int_as_float same_bits<float, int>
#define __uint_as_float same_bits<float, unsigned>
#define __double_as_longlong same_bits<long long, double>
#define __longlong_as_double same_bits<double, long long>
#define __clz(bits) ((bits) ? __builtin_clz(bits) : 32)
inline int __double2loint(double x) { return int(__double_as_longlong(x)); }
inline int __double2hiint(double x) { return int(__double_as_longlong(x) >> 32); }
inline double __hiloint2double(long long high, unsigned low) { return __longlong_as_double(high << 32 | low); }

// Mathematics.
template <class T> T rsqrt(T x) { return T(1) / sqrt(x); }
inline double sinpi(double x) { return sin(M_PI * x); }
inline double cospi(double x) { return cos(M_PI * x); }
inline double erfinv(double y) {
  if (fabs(y) >= 1) return fabs(y) > 1 ? NAN : copysign(INFINITY, y);
  double x = 0;  // Newton's steps approach the root from the side of zero
  for (int step = 0; step < 60; step++) x += (y - erf(x)) * exp(x * x) / M_2_SQRTPI;
  return x;
}
#define EXTREMES(A, B)                                                                \
  inline auto min(A a, B b) { decltype(a + b) x = a, y = b; return x < y || y != y ? x : y; } \
  inline auto max(A a, B b) { decltype(a + b) x = a, y = b; return x > y || y != y ? x : y; }
#define EXTREMES_OF(A, B) EXTREMES(A, A) EXTREMES(A, B) EXTREMES(B, A) EXTREMES(B, B)
EXTREMES_OF(int, unsigned)
EXTREMES_OF(long, unsigned long)
EXTREMES_OF(long long, unsigned long long)
EXTREMES_OF(float, double)

// float16.
struct __half_raw { unsigned short x; };
struct __half {
  _Float16 value;
  __half() = default;
  __half(__half_raw raw) : value(same_bits<_Float16>(raw)) {}
  template <class T, std::enable_if_t<std::is_arithmetic_v<T>, int> = 0> __half(T number) : value(number) {}
  operator __half_raw() const { return same_bits<__half_raw>(value); }
  operator float() const { return value; }
};
using half = __half;
#define __half_as_ushort same_bits<unsigned short, __half>
#define __ushort_as_half same_bits<__half, unsigned short>
inline float __half2float(__half x) { return x; }

// Only one thread runs at a time.
#define ATOMIC(T, name, result) inline T name(T* at, T x) { T old = *at; *at = result; return old; }
#define INTEGER_ATOMICS(T)                                              \
  ATOMIC(T, atomicAdd, old + x) ATOMIC(T, atomicSub, old - x) ATOMIC(T, atomicExch, x) \
  ATOMIC(T, atomicMin, min(old, x)) ATOMIC(T, atomicMax, max(old, x))   \
  inline T atomicCAS(T* at, T expected, T x) { return atomicExch(at, *at == expected ? x : *at); }
INTEGER_ATOMICS(int)
INTEGER_ATOMICS(unsigned)
INTEGER_ATOMICS(unsigned long long)
ATOMIC(float, atomicAdd, old + x)
ATOMIC(double, atomicAdd, old + x)
ATOMIC(__half, atomicAdd, float(old) + float(x))

// A launch gives the addresses of the kernel's arguments. Braces take them from left to right.
template <class... Parameters> struct Unpacked {
  Unpacked(void (*kernel)(Parameters...), Parameters*... values) { kernel(*values...); }
};
template <class... Parameters> void unpack(void (*kernel)(Parameters...), void** addresses) {
  Unpacked<Parameters...>{kernel, (Parameters*)*addresses++...};
}
#define ENTRY(kernel) \
  extern "C" [[gnu::externally_visible]] void entry(void** addresses) { unpack(kernel, addresses); }

#include <cupy/complex.cuh>
#include <cupy/carray.cuh>
#include <cupy/atomics.cuh>
#include <cupy/math_constants.h>
