int scaled(int n, double by) { return 1000 * n * by; }
