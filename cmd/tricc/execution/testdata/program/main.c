int scaled();

int main(int argc, char **argv) {
  (void)argv;
  return scaled(argc, 0.5f) + "0123456789"[argc];
}
