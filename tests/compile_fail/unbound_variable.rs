fn main() {
    ptx_isel::include_isa!("unbound_variable.isa");
}
