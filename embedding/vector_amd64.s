#include "textflag.h"

// EACH applies op to the eight accumulators, with their positions.
#define EACH_Y(op) op(0, Y0); op(1, Y1); op(2, Y2); op(3, Y3); op(4, Y4); op(5, Y5); op(6, Y6); op(7, Y7)
#define EACH_Z(op) op(0, Z0); op(1, Z1); op(2, Z2); op(3, Z3); op(4, Z4); op(5, Z5); op(6, Z6); op(7, Z7)

#define CLEAR(i, sum) VPXOR sum, sum, sum
#define ADD_Y(i, sum) VPMOVSXBW (i*16)(SI)(AX*1), Y8; VPADDW Y8, sum, sum
#define ADD_Z(i, sum) VPMOVSXBW (i*32)(SI)(AX*1), Z8; VPADDW Z8, sum, sum
#define STORE_Y(i, sum) VMOVDQU sum, (i*32)(DI)
#define STORE_Z(i, sum) VMOVDQU64 sum, (i*64)(DI)

// func sumAVX2(v *Vector, table [][Dim]int8, rows []Row)
// The registers hold half a vector, so the rows are walked twice.
TEXT ·sumAVX2(SB), NOSPLIT, $0-56
	MOVQ v+0(FP), DI
	MOVQ table_base+8(FP), SI
	MOVQ rows_base+32(FP), BX
	MOVQ rows_len+40(FP), CX
	MOVQ $2, R8

half:
	EACH_Y(CLEAR)
	XORQ DX, DX
	JMP  test

row:
	MOVL (BX)(DX*4), AX
	SHLQ $8, AX
	EACH_Y(ADD_Y)
	INCQ DX

test:
	CMPQ DX, CX
	JLT  row
	EACH_Y(STORE_Y)
	ADDQ $128, SI
	ADDQ $256, DI
	DECQ R8
	JNZ  half
	VZEROUPPER
	RET

// func sumAVX512(v *Vector, table [][Dim]int8, rows []Row)
TEXT ·sumAVX512(SB), NOSPLIT, $0-56
	MOVQ v+0(FP), DI
	MOVQ table_base+8(FP), SI
	MOVQ rows_base+32(FP), BX
	MOVQ rows_len+40(FP), CX
	EACH_Y(CLEAR) // clears the upper halves too
	XORQ DX, DX
	JMP  test

row:
	MOVL (BX)(DX*4), AX
	SHLQ $8, AX
	EACH_Z(ADD_Z)
	INCQ DX

test:
	CMPQ DX, CX
	JLT  row
	EACH_Z(STORE_Z)
	VZEROUPPER
	RET

// func signsAVX2(code *Code, v *Vector)
TEXT ·signsAVX2(SB), NOSPLIT, $0-16
	MOVQ  code+0(FP), DI
	MOVQ  v+8(FP), SI
	VPXOR Y0, Y0, Y0
	XORQ  CX, CX

next:
	VMOVDQU   (SI), Y1
	VPACKSSWB 32(SI), Y1, Y1 // saturation keeps the signs
	VPERMQ    $0xd8, Y1, Y1  // packing interleaved the lanes
	VPCMPGTB  Y0, Y1, Y1
	VPMOVMSKB Y1, AX
	MOVL      AX, (DI)(CX*4)
	ADDQ      $64, SI
	INCQ      CX
	CMPQ      CX, $8
	JLT       next
	VZEROUPPER
	RET

// func dotAVX2(a, b []int16) int32
// The length is a multiple of 32.
TEXT ·dotAVX2(SB), NOSPLIT, $0-52
	MOVQ  a_base+0(FP), SI
	MOVQ  a_len+8(FP), CX
	MOVQ  b_base+24(FP), DI
	VPXOR Y0, Y0, Y0
	VPXOR Y1, Y1, Y1
	JMP   test

next:
	VMOVDQU  (SI), Y2
	VMOVDQU  32(SI), Y3
	VPMADDWD (DI), Y2, Y2
	VPMADDWD 32(DI), Y3, Y3
	VPADDD   Y2, Y0, Y0
	VPADDD   Y3, Y1, Y1
	ADDQ     $64, SI
	ADDQ     $64, DI

test:
	SUBQ         $32, CX
	JGE          next
	VPADDD       Y1, Y0, Y0
	VEXTRACTI128 $1, Y0, X1
	VPADDD       X1, X0, X0
	VPHADDD      X0, X0, X0
	VPHADDD      X0, X0, X0
	VMOVD        X0, AX
	MOVL         AX, ret+48(FP)
	VZEROUPPER
	RET
