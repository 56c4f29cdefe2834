// Calls that ROCm's printers would misread, for every language and for the host, whose C library is the judge.
// `i` and `x` lead to the numbers of printf_test.go.
printf("[%s] %d %d\n", "", i[0], i[1]);
printf("100%%\n");
printf("%d%% of %d%%n, %%d\n", i[0], i[1]);
printf("%F %A\n", 1.5f, 2.5f);
printf("C:\\new\\\\a\\72 %d\\\n", i[0]);
printf("at 12:30:%02d\a\b\f\r\v\t\"é\"\n", i[0]);
printf("no new line, ");
printf("nor here: %d", i[1]);
printf("%c", 'a' + i[0]);
printf("%s", "");
printf("\n");
printf("highly %d, shh %u, hh %f, hl %c\n", i[1], i[1], x[0], 'a' + i[0]);
printf("% d|% 6d|% .2f|% 08.2f|%- 6d|\n", i[0], i[0], x[0], x[0], i[0]);
printf("%hhd %hhu %hd %hu %hhx\n", i[2], i[2], i[2], i[2], i[1]);
printf("%ld %lu %#lx %lo\n", i[1] * 0x100000001L, i[1] * 0x100000001UL, i[2] * 0x10001UL, i[0] * 0x100000001UL);
printf("%lld %llu %zu %td\n", i[1] * 0x100000001L, i[1] * 1UL, sizeof(long) << 40, (long)i[1] << 33);
printf("%8s|%-8s|%.2s|%20s|%.0s|%d\n", "one", "two", "three four five", "50% \\n", "none", i[0]);
printf("%s|%d\n", "a string that is longer than the fifty-six bytes which one packet holds, and has a % in it", i[0]);
printf("%d %d %d %d %d %d %d %d %d %f\n", i[0], i[1], i[2], i[0], i[1], i[2], i[0], i[1], i[2], x[0]);
printf(&"unseen: %d\n"[8], i[0]);
for (int n = 0; n < 3; n++) {
  TEXT s = n == 0 ? "" : n == 1 ? "short" : "a string that is longer than the fifty-six bytes which one packet holds";
  printf("[%s] [%12s] [%-12s] [%.3s] [%9.2s] %d\n", s, s, s, s, s, n);
}
for (int n = 0; n < i[3]; n++) {
  printf("%f %.1e %G %a|%.2F|%+012.1F|%-6F|\n", x[n], x[n], x[n], x[n], x[n], x[n], x[n]);
  printf("%A|%.0A|%#.0A|%.3A|% .15A|%+030A|%-12.1A|%12.1A|\n", x[n], x[n], x[n], x[n], x[n], x[n], x[n], x[n]);
}
