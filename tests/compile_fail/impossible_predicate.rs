fn main() {
    ptx_isel::include_isa!("impossible_predicate.isa");
}
