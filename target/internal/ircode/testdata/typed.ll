; Typed pointers, as clang 15 writes for SPIR-V.
%opencl.image2d_t = type opaque
%struct.Ping = type { %struct.Pong*, i32 }
%struct.Pong = type { %struct.Ping addrspace(1)*, void (%struct.Pong*)* }

@ping = addrspace(1) global %struct.Ping zeroinitializer
@bytes = global i8 addrspace(1)* bitcast (%struct.Ping addrspace(1)* @ping to i8 addrspace(1)*)
@alias = alias i32, getelementptr (%struct.Ping, %struct.Ping addrspace(1)* @ping, i32 0, i32 1)

define spir_kernel void @k(%opencl.image2d_t addrspace(1)* %image, %struct.Pong* byval(%struct.Pong) %p) {
  %own = alloca %struct.Pong*
  store %struct.Pong* %p, %struct.Pong** %own
  %field = getelementptr %struct.Pong, %struct.Pong* %p, i32 0, i32 1
  %callee = load void (%struct.Pong*)*, void (%struct.Pong*)** %field
  call void %callee(%struct.Pong* %p)
  call void asm "", ""()
  ret void
}
