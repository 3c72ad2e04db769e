pragma solidity ^0.8.0;

// The compiler is given these libraries, and the evaluator is not.
import "@openzeppelin/contracts/utils/math/Math.sol";
import "@openzeppelin/contracts/utils/math/SafeCast.sol";
import "@openzeppelin/contracts/utils/math/SafeMath.sol";
import "solmate/src/utils/FixedPointMathLib.sol";

contract Libraries {
    using SafeMath for uint256;

    function add(uint256 a, uint256 b) external pure returns (uint256) {
        return a.add(b);
    }

    function sub(uint256 a, uint256 b) external pure returns (uint256) {
        return a.sub(b);
    }

    function mul(uint256 a, uint256 b) external pure returns (uint256) {
        return a.mul(b);
    }

    function div(uint256 a, uint256 b) external pure returns (uint256) {
        return a.div(b);
    }

    function min(uint256 a, uint256 b) external pure returns (uint256) {
        return Math.min(a, b);
    }

    function max(uint256 a, uint256 b) external pure returns (uint256) {
        return Math.max(a, b);
    }

    function mulDiv(uint256 a, uint256 b, uint256 c) external pure returns (uint256) {
        return Math.mulDiv(a, b, c);
    }

    function toUint64(uint256 a) external pure returns (uint256) {
        return SafeCast.toUint64(a);
    }

    function mulDivDown(uint256 a, uint256 b, uint256 c) external pure returns (uint256) {
        return FixedPointMathLib.mulDivDown(a, b, c);
    }

    function mulDivUp(uint256 a, uint256 b, uint256 c) external pure returns (uint256) {
        return FixedPointMathLib.mulDivUp(a, b, c);
    }

    function mulWadDown(uint256 a, uint256 b) external pure returns (uint256) {
        return FixedPointMathLib.mulWadDown(a, b);
    }

    function mulWadUp(uint256 a, uint256 b) external pure returns (uint256) {
        return FixedPointMathLib.mulWadUp(a, b);
    }

    function divWadDown(uint256 a, uint256 b) external pure returns (uint256) {
        return FixedPointMathLib.divWadDown(a, b);
    }

    function divWadUp(uint256 a, uint256 b) external pure returns (uint256) {
        return FixedPointMathLib.divWadUp(a, b);
    }
}
