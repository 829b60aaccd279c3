fn main() {
    ptx_isel::include_isa!("error_in_def.isa");
}
