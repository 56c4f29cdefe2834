// Stands for a type or a value that host code gets from elsewhere. The number tells overloads apart.
template <unsigned = 0> struct __tricc_unknown {
  __tricc_unknown();
  template <class __T> __tricc_unknown(__T &&) {}
  template <class __T> operator __T &() const { return *(__T *)this; }
  alignas(__TRICC_UNKNOWN_SIZE) char __bytes[__TRICC_UNKNOWN_SIZE];
};

// Uses a kernel or a variable, as the code that was left out did.
template <class __T> void __tricc_keep(__T &&) {}

// Starts each body that is incomplete, so that clang refuses to compile it for the device.
void __tricc_host_only();
