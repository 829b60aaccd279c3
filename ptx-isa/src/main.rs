use std::path::Path;

use ptx_isel_dsl::{Description, Root};

fn main() -> std::process::ExitCode {
    let read = |path: &Path| std::fs::read_to_string(path);
    match Description::compile(Root { path: Path::new(ptx_isel_isa::ROOT), read: &read }, None) {
        Ok(description) => println!("{} bytes of tables", description.tables().len()),
        Err(errors) => {
            eprint!("{errors}");
            return 1.into();
        }
    }
    0.into()
}
