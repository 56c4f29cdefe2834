# Links a kernel with the library that ../ease has installed under the prefix in the option "ease".
# A build folder is for one target, which the cross file names.

project('fade', 'c')

prefix = get_option('ease')
ease = declare_dependency(compile_args: '-I' + prefix / 'include', link_args: ['-L' + prefix / 'lib', '-lease'])

# Meson takes only the extensions that it knows.
source = configure_file(input: 'fade.cl', output: 'fade.c', copy: true)
executable('fade', source, c_args: ['-x', 'cl'], dependencies: ease)
