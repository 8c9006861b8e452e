//! The library crates, in renderers with other habits than ours.

use std::sync::Arc;

use glam::{Mat4, Vec3};
use manylight_core::{AlphaMode, Material, Mesh, Viewpoint};
use manylight_render::Gpu;
use manylight_scene::{Placement, Scene, Surfaces, Transform};
use manylight_shadows::*;

use crate::{host::*, rays::Tracer, support::*};

const IDENTITY: [[f32; 4]; 4] = Mat4::IDENTITY.to_cols_array_2d();

fn lit_yard() -> (Scene, Viewpoint) {
    let (mut scene, viewpoint) = yard(1.0);
    add_light(&mut scene, [0.0, 2.5, -1.0], Light::point(9.0));
    add_light(&mut scene, [-4.0, 3.0, 1.0], Light::spot(40.0, 0.3, 0.6));
    (scene, viewpoint)
}

/// The scene, as the host would hold it.
fn world(scene: &mut Scene) -> World {
    let Gpu { device, queue, .. } = gpu();
    let mut world = World {
        lights: Lights::new(device, queue),
        casters: Casters::new(device),
        corners: Vec::new(),
    };
    Tracer::new(scene).lights.iter().for_each(|light| _ = world.lights.insert(light).unwrap());
    for node in scene.nodes_with::<Surfaces>() {
        let surface = scene.get::<Surfaces>(node).unwrap().0[0].clone();
        let matrix = Mat4::from(scene.get::<Placement>(node).unwrap().world_from_local);
        let Mesh { positions, indices, uvs, .. } = &*surface.mesh;
        let mut mesh = CasterMesh::new(positions, indices).unwrap();
        if let texture @ Some(_) = surface.material.base_color_texture.as_ref() {
            mesh = mesh
                .with_mask(AlphaMask {
                    texture,
                    uvs: &uvs[0],
                    vertex_alpha: &[],
                    alpha: 1.0,
                    cutoff: 0.5,
                })
                .unwrap();
        }
        let mesh = world.casters.insert_mesh(&mesh).unwrap();
        world.casters.insert(mesh, matrix.to_cols_array_2d()).unwrap();
        let corner =
            |index: &u32| matrix.transform_point3(positions[*index as usize].into()).to_array();
        world.corners.extend(indices.iter().filter(|_| surface.visible).map(corner));
    }
    world
}

#[track_caller]
fn check(habits: Habits, (mut scene, viewpoint): (Scene, Viewpoint)) -> Host {
    let mut host = Host::new(habits);
    let lux = host.draw(&mut world(&mut scene), &viewpoint);
    Tracer::new(&mut scene).truth(&viewpoint, SIZE).assert_matches(&lux, 0.4);
    host
}

#[test]
fn standard_depth_without_normals() {
    check(Habits::default(), lit_yard());
}

#[test]
fn reversed_depth_with_normals_and_a_light_loop_of_its_own() {
    let lux = "manylight_shadow(fragment, 0u) * ml_open_lux(0u, fragment.position, normal) \
        + manylight_shadow(fragment, 1u) * ml_open_lux(1u, fragment.position, normal)";
    check(
        Habits { depth_order: DepthOrder::Reversed, normals: true, lux, ..Habits::default() },
        lit_yard(),
    );
}

#[test]
fn multisampled_depth_with_and_without_normals() {
    for normals in [false, true] {
        check(Habits { samples: 4, normals, ..Habits::default() }, lit_yard());
    }
}

#[test]
fn blended_receivers() {
    check(Habits { blended: true, ..Habits::default() }, lit_yard());
}

#[test]
fn alpha_masked_casters() {
    let (mut scene, viewpoint) = lit_yard();
    let stripes = Image::from_fn(128, 1, |x, _| [255 * (x / 32 % 2) as u8; 4]);
    let material = Material {
        base_color_texture: Some(Texture::new(Arc::new(stripes))),
        alpha_mode: AlphaMode::Mask(0.5),
        ..Material::default()
    };
    let grille = add_surface(&mut scene, [0.0, 2.0, -1.0], Mesh::plane(1.0, 1.0), material);
    scene.get_mut::<Surfaces>(grille).unwrap().0[0].visible = false;
    check(Habits::default(), (scene, viewpoint));
}

#[test]
fn lighting_with_and_without_shadows() {
    let lux = "3.14159265 * manylight_shade(fragment, ManylightSurface(normal, vec3f(1.0), 0.0, 1.0, 1.0, MANYLIGHT_LAMBERT))";
    check(Habits { lighting: true, lux, ..Habits::default() }, lit_yard());
    let (mut scene, viewpoint) = lit_yard();
    let alone = Host::new(Habits { lighting: true, lux, shadows: None, ..Habits::default() })
        .draw(&mut world(&mut scene), &viewpoint);
    assert!(differing(&alone, &Tracer::new(&mut scene).truth(&viewpoint, SIZE).open, 0.01) < 20);
}

#[test]
fn full_work_lists_lose_no_caster_and_no_light() {
    let (mut scene, viewpoint) = lit_yard();
    for step in 0..12 {
        let ball = add_surface(
            &mut scene,
            [0.02 * step as f32, 1.8, -1.0],
            Mesh::sphere(0.1, 32),
            Material::default(),
        );
        scene.get_mut::<Surfaces>(ball).unwrap().0[0].visible = false;
    }
    let shadows = Some(PagedConfig { memory_mib: 16, most_jobs: 2, resolved_lights: 0 });
    let mut host = check(Habits { shadows, ..Habits::default() }, (scene, viewpoint));
    let atlas = host.shadows.as_mut().unwrap().take_statistics().unwrap().atlas;
    assert!(atlas.jobs_without_room > 0 && atlas.visibility_overflowed, "{atlas:?}");
}

#[test]
fn two_cameras_share_a_scene_and_a_caster_deformed_on_the_gpu() {
    let (mut scene, first) = lit_yard();
    let viewpoints = [first, Viewpoint::looking_at([-3.0, 4.0, -4.0], Vec3::ZERO)];
    let (mut world, mut hosts) =
        (world(&mut scene), [(); 2].map(|()| Host::new(Habits::default())));
    let plate = Mesh::plane(0.6, 0.6);
    let mesh = world
        .casters
        .insert_mesh(&CasterMesh::new(&plate.positions, &plate.indices).unwrap())
        .unwrap();
    world.casters.insert(mesh, IDENTITY).unwrap();
    let twin = add_surface(&mut scene, Vec3::ZERO, plate.clone(), Material::default());
    scene.get_mut::<Surfaces>(twin).unwrap().0[0].visible = false;

    for place in [Vec3::new(0.3, 1.9, -1.0), Vec3::new(-0.4, 1.7, -1.4)] {
        let moved: Vec<_> =
            plate.positions.iter().map(|position| Vec3::from(*position) + place).collect();
        let padded: Vec<_> =
            moved.iter().map(|position| [0.0, position.x, position.y, position.z]).collect();
        let buffer = &buffer(bytemuck::cast_slice(&padded), wgpu::BufferUsages::STORAGE);
        let images = submit(|encoder| {
            world
                .casters
                .deform(
                    encoder,
                    mesh,
                    &DeformedVertices {
                        buffer,
                        offset: 4,
                        stride: 16,
                        bounds: Aabb::around(moved),
                    },
                )
                .unwrap();
            [0, 1].map(|camera| hosts[camera].record(encoder, &mut world, &viewpoints[camera]))
        });
        scene.insert(twin, Transform::at(place));
        for (lux, viewpoint) in images.iter().zip(&viewpoints) {
            Tracer::new(&mut scene).truth(viewpoint, SIZE).assert_matches(lux, 0.4);
        }
    }
}

#[test]
fn misuse_is_an_error() {
    let Gpu { device, queue, .. } = gpu();
    let World { mut lights, mut casters, .. } = world(&mut Scene::default());
    let bulb = Light::point(1.0).placed([0.0; 3]);
    let stale = lights.insert(&bulb).unwrap();
    lights.remove(stale).unwrap();
    lights.insert(&bulb).unwrap();
    assert_eq!(
        [lights.set(stale, &bulb), lights.remove(stale)],
        [const { Err(Error::StaleHandle) }; 2]
    );

    let mesh = casters.insert_mesh(&CasterMesh::new(&[[0.0; 3]; 3], &[0, 1, 2]).unwrap()).unwrap();
    let caster = casters.insert(mesh, IDENTITY).unwrap();
    assert_eq!(casters.remove_mesh(mesh), Err(Error::MeshInUse));
    casters.remove(caster).and_then(|()| casters.remove_mesh(mesh)).unwrap();
    assert_eq!(casters.set_transform(caster, IDENTITY), Err(Error::StaleHandle));
    assert_eq!(casters.insert(mesh, IDENTITY), Err(Error::StaleHandle));
    assert!(matches!(CasterMesh::new(&[[0.0; 3]], &[0, 1, 2]), Err(Error::InvalidInput(_))));

    let (mut view, encoder) =
        (View::new(device, queue), &mut device.create_command_encoder(&Default::default()));
    let mut shadows =
        PagedShadows::new(device, queue, PagedConfig { memory_mib: 1, ..PagedConfig::default() });
    assert_eq!(shadows.record(encoder, &view, &mut casters), Err(Error::NotRecorded));
    assert!(matches!(
        Interface::new(device, 0, &[&view]).bind_group(&[&view]),
        Err(Error::NotRecorded)
    ));

    let scope = device.push_error_scope(wgpu::ErrorFilter::Validation);
    let empty = device.create_texture(&plumbing::texture(
        "",
        [0, 0, 1],
        CubeShadows::FORMAT,
        wgpu::TextureUsages::TEXTURE_BINDING,
    ));
    drop(scope);
    let [depth, color] = [CubeShadows::FORMAT, NORMAL_FORMAT].map(|format| texture(format, 1));
    let input = ViewInput {
        clip_from_view: IDENTITY,
        world_from_view: IDENTITY,
        depth: &depth,
        depth_order: DepthOrder::Standard,
        normals: None,
        blended: &[],
    };
    for wrong in [
        ViewInput { depth: &empty, ..input },
        ViewInput { depth: &color, ..input },
        ViewInput { normals: Some(&depth), ..input },
        ViewInput { clip_from_view: [[0.0; 4]; 4], ..input },
    ] {
        assert!(matches!(view.record(encoder, &mut lights, &wrong), Err(Error::InvalidInput(_))));
    }
}

#[test]
fn the_first_example_gains_its_shadows_in_under_50_lines() {
    let sources = [
        include_str!("../../../examples/examples/own_renderer/renderer.rs"),
        include_str!("../../../examples/examples/own_renderer/shader.wgsl"),
    ];
    let (added, own): (Vec<_>, Vec<_>) =
        sources.iter().flat_map(|source| source.lines()).partition(|line| line.ends_with("// +"));
    assert!(added.len() < 50, "{}", added.len());
    assert!(!own.iter().any(|line| line.contains("ml::") || line.contains("manylight_")));
}
