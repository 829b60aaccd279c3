fn main() {
    ptx_isel::include_isa!("types_do_not_fit.isa");
}
