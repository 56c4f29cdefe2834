package target

// MainKernel is the kernel through which a host runs the main function of a program in C or C++.
// Its arguments are a pointer to an int for the result, and then those of main.
const MainKernel = "__main"
