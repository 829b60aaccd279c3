fn main() {
    ptx_isel::include_isa!("cyclic_expansion.isa");
}
