#include "textflag.h"

// The number of set bits in each of the sixteen nibbles.
DATA nibbleBits<>+0(SB)/8, $0x0302020102010100
DATA nibbleBits<>+8(SB)/8, $0x0403030203020201
GLOBL nibbleBits<>(SB), RODATA|NOPTR, $16

// Where distancesAVX512 finds its eight sums: words 0, 16, 1, 17, 2, 18, 3, 19.
DATA sumOrder<>+0(SB)/8, $0x0011000100100000
DATA sumOrder<>+8(SB)/8, $0x0013000300120002
GLOBL sumOrder<>(SB), RODATA|NOPTR, $16

// DIFFER sets each quadword of bits to how many of its bits differ between the
// query and the code at offset.
#define DIFFER(offset, bits) \
	VPXOR   offset(SI), Y8, bits; \
	VPSRLW  $4, bits, Y4;         \
	VPAND   Y10, bits, bits;      \
	VPAND   Y10, Y4, Y4;          \
	VPSHUFB bits, Y9, bits;       \
	VPSHUFB Y4, Y9, Y4;           \
	VPADDB  Y4, bits, bits;       \
	VPSADBW Y11, bits, bits

// MERGE packs the counts of four registers into the four words of a's
// quadwords, and adds each quadword to its neighbour.
#define MERGE(a, b, c, d) \
	VPSLLQ  $16, b, b;   \
	VPSLLQ  $32, c, c;   \
	VPSLLQ  $48, d, d;   \
	VPADDW  b, a, a;     \
	VPADDW  d, c, c;     \
	VPADDW  c, a, a;     \
	VPSHUFD $0x4e, a, b; \
	VPADDW  b, a, a

// func distancesAVX2(q *Code, codes []Code, out []uint16)
// The length is a multiple of 4.
TEXT ·distancesAVX2(SB), NOSPLIT, $0-56
	MOVQ           q+0(FP), AX
	MOVQ           codes_base+8(FP), SI
	MOVQ           codes_len+16(FP), CX
	MOVQ           out_base+32(FP), DI
	VMOVDQU        (AX), Y8
	VBROADCASTI128 nibbleBits<>(SB), Y9
	MOVL           $0x0f, AX
	VMOVD          AX, X10
	VPBROADCASTB   X10, Y10
	VPXOR          Y11, Y11, Y11
	JMP            test

next:
	DIFFER(0, Y0)
	DIFFER(32, Y1)
	DIFFER(64, Y2)
	DIFFER(96, Y3)
	MERGE(Y0, Y1, Y2, Y3)
	VEXTRACTI128 $1, Y0, X1
	VPADDW       X1, X0, X0
	VMOVQ        X0, (DI)
	ADDQ         $128, SI
	ADDQ         $8, DI

test:
	SUBQ $4, CX
	JGE  next
	VZEROUPPER
	RET

// func distancesAVX512(q *Code, codes []Code, out []uint16)
// The length is a multiple of 8. A register holds two codes.
TEXT ·distancesAVX512(SB), NOSPLIT, $0-56
	MOVQ            q+0(FP), AX
	MOVQ            codes_base+8(FP), SI
	MOVQ            codes_len+16(FP), CX
	MOVQ            out_base+32(FP), DI
	VBROADCASTI64X4 (AX), Z8
	VMOVDQU         sumOrder<>(SB), X9
	JMP             test

next:
	VPXORQ   (SI), Z8, Z0
	VPXORQ   64(SI), Z8, Z1
	VPXORQ   128(SI), Z8, Z2
	VPXORQ   192(SI), Z8, Z3
	VPOPCNTQ Z0, Z0
	VPOPCNTQ Z1, Z1
	VPOPCNTQ Z2, Z2
	VPOPCNTQ Z3, Z3
	MERGE(Z0, Z1, Z2, Z3)
	VPERMQ   $0x4e, Z0, Z1
	VPADDW   Z1, Z0, Z0
	VPERMW   Z0, Z9, Z0
	VMOVDQU  X0, (DI)
	ADDQ     $256, SI
	ADDQ     $16, DI

test:
	SUBQ $8, CX
	JGE  next
	VZEROUPPER
	RET

// func firstLowestAVX2(values []uint16) int
// The length is at least 16. The last block overlaps the one before it.
TEXT ·firstLowestAVX2(SB), NOSPLIT, $0-32
	MOVQ    values_base+0(FP), SI
	MOVQ    values_len+8(FP), CX
	SUBQ    $16, CX
	VMOVDQU (SI)(CX*2), Y0
	XORQ    DX, DX

lower:
	VPMINUW      (SI)(DX*2), Y0, Y0
	ADDQ         $16, DX
	CMPQ         DX, CX
	JLT          lower
	VEXTRACTI128 $1, Y0, X1
	VPMINUW      X1, X0, X0
	VPHMINPOSUW  X0, X0
	VPBROADCASTW X0, Y0
	MOVQ         $-16, DX

find:
	ADDQ      $16, DX
	CMPQ      DX, CX
	CMOVQGT   CX, DX
	VPCMPEQW  (SI)(DX*2), Y0, Y1
	VPMOVMSKB Y1, AX
	TESTL     AX, AX
	JZ        find
	BSFL      AX, AX
	SHRL      $1, AX
	ADDQ      DX, AX
	MOVQ      AX, ret+24(FP)
	VZEROUPPER
	RET
