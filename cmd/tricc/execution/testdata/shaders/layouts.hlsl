// Appends members of buffers whose every word holds its own index, and so shows where the driver reads them.
struct Item { float x; float3 y; };
struct Pushed { float a; float3 b; float d[2]; float2 e; };
[[vk::push_constant]] ConstantBuffer<Pushed> pushed;
[[vk::binding(0)]] StructuredBuffer<Item> items;
[[vk::binding(1)]] StructuredBuffer<float3> points;
[[vk::binding(3)]] [[vk::counter_binding(2)]] AppendStructuredBuffer<float> found;
[[vk::constant_id(4)]] const float scale = 1;

[numthreads(1, 1, 1)] void main() {
  found.Append(pushed.b.y);
  found.Append(pushed.d[1]);
  found.Append(pushed.e.y);
  found.Append(items[1].y.z);
  found.Append(points[2].y * scale);
}
