fn main() {
    ptx_isel::include_isa!("several_errors.isa");
}
