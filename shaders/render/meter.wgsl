// An incident light meter. It reads the light that falls on a grid of pixels before they are shaded,
// so exposure needs no earlier frame and no HDR target, and dark materials stay dark.

// A white surface under the metered light comes out this bright.
const METERED_WHITE = 0.8;

// The first reading becomes the result: lux, and the exposure.
@group(0) @binding(0) var<storage, read_write> readings: array<vec2f, METER_GRID * METER_GRID>;

var<workgroup> row_sums: array<vec2f, METER_GRID>;

@compute @workgroup_size(8, 8)
fn read_light(@builtin(global_invocation_id) id: vec3u) {
    let pixel = (2u * id.xy + 1u) * ml_view.size / (2u * METER_GRID);
    let receiver = ml_receiver(pixel, 0u);
    var lux = 0.0;
    if receiver.needs_light {
        let fragment = ManylightFragment(receiver.position, pixel, 0u, false, receiver);
        lux = ml_luminance(manylight_illuminance(fragment, receiver.normal) + ml_ambient_lux(receiver.normal));
    }
    // The mean of the square root, weighted by the fourth root, ignores darkness and tames hot spots.
    let weight = sqrt(sqrt(lux));
    readings[id.y * METER_GRID + id.x] = vec2f(weight * weight * weight, weight);
}

@compute @workgroup_size(METER_GRID)
fn average(@builtin(local_invocation_index) row: u32) {
    var sum = vec2f();
    for (var column = 0u; column < METER_GRID; column++) {
        sum += readings[column * METER_GRID + row];
    }
    row_sums[row] = sum;
    workgroupBarrier();
    if row == 0u {
        for (var other = 1u; other < METER_GRID; other++) {
            sum += row_sums[other];
        }
        let root = sum.x / max(sum.y, 1e-30);
        let lux = root * root;
        readings[0] = vec2f(lux, select(1.0, METERED_WHITE * ML_PI / lux, lux > 0.0));
    }
}
