//! Every composed shader validates, and translates for Vulkan, Metal and Direct3D 12.

use manylight_shaders::Program;
use naga::{back, valid};

fn validated(program: Program) -> (naga::Module, valid::ModuleInfo) {
    let source = program.wgsl(1);
    let module = naga::front::wgsl::parse_str(&source)
        .unwrap_or_else(|error| panic!("{program:?}: {}", error.emit_to_string(&source)));
    let mut capabilities = valid::Capabilities::default();
    capabilities
        .set(valid::Capabilities::MULTIVIEW, program == Program::CubePass { multiview: true });
    let info = valid::Validator::new(valid::ValidationFlags::all(), capabilities)
        .validate(&module)
        .unwrap_or_else(|error| panic!("{program:?}: {}", error.emit_to_string(&source)));
    (module, info)
}

#[test]
fn every_entry_point_translates_to_spirv_msl_and_hlsl() {
    for program in Program::all() {
        let (module, info) = validated(program);
        for entry in &module.entry_points {
            let chosen = Some((entry.stage, entry.name.as_str()));
            let (module, info) = back::pipeline_constants::process_overrides(
                &module,
                &info,
                chosen,
                &Default::default(),
            )
            .unwrap();

            back::spv::write_vec(&module, &info, &Default::default(), None).unwrap();

            let options = back::msl::Options { lang_version: (2, 4), ..Default::default() };
            let (_, msl) =
                back::msl::write_string(&module, &info, &options, &Default::default()).unwrap();
            assert!(
                msl.entry_point_names.iter().all(Result::is_ok),
                "{program:?}: {:?}",
                msl.entry_point_names
            );

            let options = back::hlsl::Options {
                shader_model: back::hlsl::ShaderModel::V6_1,
                ..Default::default()
            };
            let mut text = String::new();
            let hlsl = back::hlsl::Writer::new(&mut text, &options, &Default::default())
                .write(&module, &info, None)
                .unwrap();
            assert!(
                hlsl.entry_point_names.iter().all(Result::is_ok),
                "{program:?}: {:?}",
                hlsl.entry_point_names
            );
        }
    }
}

#[test]
fn hosts_lose_one_bind_group_four_storage_buffers_and_no_names() {
    for program in
        Program::all().into_iter().filter(|program| matches!(program, Program::Host { .. }))
    {
        let (module, _) = validated(program);
        let globals = || module.global_variables.iter().map(|(_, global)| global);
        assert!(
            globals()
                .all(|global| global.binding.as_ref().is_some_and(|binding| binding.group == 1))
        );
        assert!(
            globals()
                .filter(|global| matches!(global.space, naga::AddressSpace::Storage { .. }))
                .count()
                <= 4
        );
        let names = (module.functions.iter().map(|(_, item)| &item.name))
            .chain(module.constants.iter().map(|(_, item)| &item.name))
            .chain(module.overrides.iter().map(|(_, item)| &item.name))
            .chain(globals().map(|item| &item.name));
        for name in names.flatten().map(|name| name.to_lowercase()) {
            assert!(name.starts_with("ml_") || name.starts_with("manylight_"), "{name}");
        }
    }
}
