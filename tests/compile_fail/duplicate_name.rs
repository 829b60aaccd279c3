fn main() {
    ptx_isel::include_isa!("duplicate_name.isa");
}
