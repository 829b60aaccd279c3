fn main() {
    ptx_isel::include_isa!("syntax_error.isa");
}
