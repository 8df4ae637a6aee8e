//! Writes a compiled module's JavaScript and types, and rewrites what the compiler cannot be told to.

mod panics;
mod quicken;

use std::error::Error;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let [module, folder, name] = &arguments[..] else {
        return Err("usage: gridhop-bindgen MODULE.wasm FOLDER NAME".into());
    };
    let mut output = wasm_bindgen_cli_support::Bindgen::new()
        .input_path(module)
        .out_name(name)
        .web(true)?
        .typescript(true)
        .omit_default_module_path(true)
        .remove_producers_section(true)
        .generate_output()?;
    quicken::quicken(output.wasm_mut())?;
    panics::strip(output.wasm_mut());
    Ok(output.emit(folder)?)
}
