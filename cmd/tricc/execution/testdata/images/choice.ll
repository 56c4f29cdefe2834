; No source can choose between images, but the optimiser may, as it joins branches.
define spir_func <4 x i32> @corner_of_either(i32 %which, target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %a, target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %b, i32 %x) {
  %first = icmp ne i32 %which, 0
  %image = select i1 %first, target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %a, target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %b
  %colour = call spir_func <4 x i32> @corner(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %image, i32 %x)
  ret <4 x i32> %colour
}

declare spir_func <4 x i32> @corner(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0), i32)
