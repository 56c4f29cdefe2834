// What tricc's printf needs for strings that are known only at run time, under either runtime.
// A negative precision stands for none.

// A copy for each call would only make the code larger.
#define SLOW_PATH __attribute__((noinline))

HELPER uint printed_length(const char *s, int precision) {
  uint length = 0;
  while (s && length < (uint)precision && s[length])
    length++;
  return length;
}

// Writes a string for OpenCL's runtime, as a record for each character, and returns their size.
// It only measures if there is nowhere to write. A negative width pads on the right.
SLOW_PATH uint __tricc_printf_spell(global uint *to, uint format, const char *s, int width, int precision) {
  uint length = printed_length(s, precision);
  uint total = __builtin_elementwise_max(length, (uint)__builtin_abs(width));
  uint start = width < 0 ? 0 : total - length;
  for (uint i = 0; to && i < total; i++) {
    to[2 * i] = format;
    to[2 * i + 1] = i - start < length ? s[i - start] : ' ';
  }
  return 2 * total * sizeof *to;
}

// Writes the text of %A for a double, as the GNU C library does. `sign` is what goes before a
// positive number, or 0, and zeros fill the text up to `width`.
SLOW_PATH void __tricc_printf_hexadecimal(char *to, ulong bits, int sign, int width, int wants_point, int precision) {
  const int fraction_digits = 13, infinite = 0x7ff;
  int biased = bits >> 52 & infinite;
  ulong significand = bits & ((1ul << 52) - 1);
  sign = bits >> 63 ? '-' : sign;
  if (sign)
    *to++ = sign;
  if (biased == infinite) {
    for (int i = 0; i < 4; i++)
      to[i] = (significand ? "NAN" : "INF")[i];
    return;
  }
  significand |= (ulong)(biased != 0) << 52;
  int exponent = biased ? biased - 1023 : significand ? -1022 : 0;
  if (precision < 0) {
    precision = fraction_digits - __builtin_ctzl(significand | 1ul << 52) / 4;
  } else if (precision < fraction_digits) {
    int dropped = 4 * (fraction_digits - precision);
    significand += (1ul << (dropped - 1)) - 1 + (significand >> dropped & 1); // to nearest, ties to even
  }
  bool has_point = precision > 0 || wants_point;
  int magnitude = __builtin_abs(exponent);
  int places = 1 + (magnitude >= 10) + (magnitude >= 100) + (magnitude >= 1000);

  *to++ = '0', *to++ = 'X';
  for (int length = (sign != 0) + sizeof "0X1P+" - 1 + has_point + precision + places; length < width; length++)
    *to++ = '0';
  for (int i = 0; i <= precision; i++) {
    *to++ = "0123456789ABCDEF"[i <= fraction_digits ? significand >> 4 * (fraction_digits - i) & 15 : 0];
    if (i == 0 && has_point)
      *to++ = '.';
  }
  *to++ = 'P', *to++ = exponent < 0 ? '-' : '+';
  for (to[places] = 0; places > 0; magnitude /= 10)
    to[--places] = '0' + magnitude % 10;
}

ulong __ockl_printf_append_args(ulong message, uint count, ulong, ulong, ulong, ulong, ulong, ulong, ulong, uint is_last);

HELPER ulong word_at(const char *s, uint start, uint length) {
  ulong word = 0;
#pragma nounroll
  for (uint i = start; i < length && i < start + 8; i++)
    word |= (ulong)(uchar)s[i] << 8 * (i - start);
  return word;
}

// Adds `length` bytes to a message for HIP's runtime, and then zeros up to a number of words.
static SLOW_PATH ulong append_padded(ulong message, const char *s, uint length, uint words, uint is_last) {
  uint sent = 0;
  do {
    ulong8 part;
#pragma unroll
    for (uint n = 0; n < 7; n++)
      part[n] = word_at(s, 8 * (sent + n), length);
    uint count = __builtin_elementwise_min(words - sent, 7u);
    sent += count;
    message = __ockl_printf_append_args(message, count, part.s0, part.s1, part.s2, part.s3, part.s4, part.s5, part.s6, is_last && sent == words);
  } while (sent < words);
  return message;
}

// HIP's runtime takes a string to fill as many bytes as it prints for it, and one more.
ulong __tricc_printf_append_string(ulong message, const char *s, long width, long precision, uint is_last) {
  uint length = printed_length(s, precision);
  return append_padded(message, s, length, __builtin_elementwise_max(length, (uint)__builtin_abs((int)width)) / 8 + 1, is_last);
}
