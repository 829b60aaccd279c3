fn main() {
    ptx_isel::include_isa!("circular_include.isa");
}
