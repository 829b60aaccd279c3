//! The `ptx-isa` command.

fn main() -> std::process::ExitCode {
    ptx_isa::main()
}
