// The golden models and their checkers, from libweft_dpi. weft_dpi.h describes each function.
package weft_dpi_pkg;
  // What each function that returns an int gives.
  typedef enum int {
    WeftOk          = 0,
    WeftDifferent   = 1,
    WeftBadStimulus = 2,
    WeftBadCall     = 3
  } weft_status_e;

  import "DPI-C" function string weft_error();

  import "DPI-C" function chandle weft_model_new(
    string block,
    string parameters
  );
  import "DPI-C" function void weft_model_free(chandle handle);
  import "DPI-C" function int weft_model_set(
    chandle handle,
    string port,
    int unsigned element,
    longint unsigned value
  );
  import "DPI-C" function int weft_model_get(
    chandle handle,
    string port,
    int unsigned element,
    output longint unsigned value
  );
  import "DPI-C" function int weft_model_step(chandle handle);

  // A port goes to a checker in pieces of so many 32-bit words, with its X and Z.
  localparam int unsigned WeftPieceWords = 4;
  localparam int unsigned WeftPieceBits = 32 * WeftPieceWords;

  import "DPI-C" function chandle weft_checker_new(
    string block,
    string parameters
  );
  import "DPI-C" function void weft_checker_free(chandle handle);
  import "DPI-C" function int weft_checker_sample(
    chandle handle,
    string port,
    int unsigned first,
    int unsigned count,
    logic [WeftPieceBits-1:0] words
  );
  import "DPI-C" function int weft_checker_step(chandle handle);
  import "DPI-C" function longint unsigned weft_checker_cycles(chandle handle);
endpackage
