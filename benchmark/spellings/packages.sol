// Files that programs import, by their path. Each is a short stand-in with the interface of the package
// that it is named for. Those under src/ are the project's own. Imports are added when a file is written.

//// @openzeppelin/contracts/token/ERC20/IERC20.sol
interface IERC20 {
    function totalSupply() external view returns (uint256);
    function balanceOf(address account) external view returns (uint256);
    function allowance(address owner, address spender) external view returns (uint256);
    function approve(address spender, uint256 value) external returns (bool);
    function transfer(address to, uint256 value) external returns (bool);
    function transferFrom(address from, address to, uint256 value) external returns (bool);
}

//// @openzeppelin/contracts/token/ERC20/extensions/IERC20Metadata.sol
interface IERC20Metadata is IERC20 {
    function name() external view returns (string memory);
    function symbol() external view returns (string memory);
    function decimals() external view returns (uint8);
}

//// @openzeppelin/contracts/interfaces/IERC4626.sol
interface IERC4626 is IERC20Metadata {
    function asset() external view returns (address);
    function totalAssets() external view returns (uint256);
    function convertToShares(uint256 assets) external view returns (uint256);
    function convertToAssets(uint256 shares) external view returns (uint256);
    function deposit(uint256 assets, address receiver) external returns (uint256);
    function mint(uint256 shares, address receiver) external returns (uint256);
    function withdraw(uint256 assets, address receiver, address owner) external returns (uint256);
    function redeem(uint256 shares, address receiver, address owner) external returns (uint256);
}

//// @chainlink/contracts/src/v0.8/shared/interfaces/AggregatorV2V3Interface.sol
interface AggregatorV2V3Interface {
    function decimals() external view returns (uint8);
    function description() external view returns (string memory);
    function latestAnswer() external view returns (int256);
    function getRoundData(uint80 id) external view returns (uint80, int256, uint256, uint256, uint80);
    function latestRoundData() external view returns (uint80, int256, uint256, uint256, uint80);
}

//// src/IToken.sol
interface IToken {
    function decimals() external view returns (uint8);
    function balanceOf(address) external view returns (uint256);
    function approve(address, uint256) external returns (bool);
    function transfer(address, uint256) external returns (bool);
    function transferFrom(address, address, uint256) external returns (bool);
}

//// src/IYieldSource.sol
interface IYieldSource {
    function asset() external view returns (address);
    function decimals() external view returns (uint8);
    function balanceOf(address) external view returns (uint256);
    function convertToShares(uint256) external view returns (uint256);
    function convertToAssets(uint256) external view returns (uint256);
    function deposit(uint256, address) external returns (uint256);
    function redeem(uint256, address, address) external returns (uint256);
}

//// src/ISource.sol
interface ISource {
    function decimals() external view returns (uint8);
    function latestAnswer() external view returns (int256);
    function latestRoundData() external view returns (uint80, int256, uint256, uint256, uint80);
}

//// src/Mantissa.sol
library Mantissa {
    struct Exp {
        uint256 mantissa;
    }

    uint256 constant expScale = 1e18;

    function fraction(uint256 top, uint256 bottom) internal pure returns (Exp memory) {
        return Exp({mantissa: top * expScale / bottom});
    }

    function mulScalar(Exp memory e, uint256 scalar) internal pure returns (Exp memory) {
        return Exp({mantissa: e.mantissa * scalar});
    }

    function truncate(Exp memory e) internal pure returns (uint256) {
        return e.mantissa / expScale;
    }
}

//// @openzeppelin/contracts/token/ERC20/utils/SafeERC20.sol
library SafeERC20 {
    function safeTransfer(IERC20 token, address to, uint256 value) internal {
        _call(token, abi.encodeCall(token.transfer, (to, value)));
    }

    function safeTransferFrom(IERC20 token, address from, address to, uint256 value) internal {
        _call(token, abi.encodeCall(token.transferFrom, (from, to, value)));
    }

    function _call(IERC20 token, bytes memory payload) private {
        (bool ok, bytes memory data) = address(token).call(payload);
        require(ok && (data.length == 0 || abi.decode(data, (bool))));
    }
}

//// solady/src/utils/SafeTransferLib.sol
library SafeTransferLib {
    function safeTransfer(address token, address to, uint256 amount) internal {
        assembly {
            let p := mload(0x40)
            mstore(p, shl(224, 0xa9059cbb))
            mstore(add(p, 4), to)
            mstore(add(p, 36), amount)
            if iszero(call(gas(), token, 0, p, 68, 0, 0)) {
                revert(0, 0)
            }
        }
    }

    function safeTransferFrom(address token, address from, address to, uint256 amount) internal {
        assembly {
            let p := mload(0x40)
            mstore(p, shl(224, 0x23b872dd))
            mstore(add(p, 4), from)
            mstore(add(p, 36), to)
            mstore(add(p, 68), amount)
            if iszero(call(gas(), token, 0, p, 100, 0, 0)) {
                revert(0, 0)
            }
        }
    }
}

//// @uniswap/v3-periphery/contracts/libraries/TransferHelper.sol
library TransferHelper {
    function safeTransfer(address token, address to, uint256 value) internal {
        (bool ok,) = token.call(abi.encodeWithSelector(IERC20.transfer.selector, to, value));
        require(ok);
    }

    function safeTransferFrom(address token, address from, address to, uint256 value) internal {
        (bool ok,) = token.call(abi.encodeWithSelector(IERC20.transferFrom.selector, from, to, value));
        require(ok);
    }
}

//// @openzeppelin/contracts/utils/math/SafeCast.sol
library SafeCast {
    function toUint128(uint256 value) internal pure returns (uint128) {
        require(value <= type(uint128).max);
        return uint128(value);
    }

    function toUint256(int256 value) internal pure returns (uint256) {
        require(value >= 0);
        return uint256(value);
    }
}

//// @openzeppelin/contracts/utils/math/SafeMath.sol
library SafeMath {
    function add(uint256 a, uint256 b) internal pure returns (uint256 c) {
        c = a + b;
        require(c >= a);
    }

    function sub(uint256 a, uint256 b) internal pure returns (uint256) {
        require(b <= a);
        return a - b;
    }

    function mul(uint256 a, uint256 b) internal pure returns (uint256 c) {
        if (a == 0) return 0;
        c = a * b;
        require(c / a == b);
    }

    function div(uint256 a, uint256 b) internal pure returns (uint256) {
        require(b > 0);
        return a / b;
    }
}

//// @openzeppelin/contracts/utils/math/Math.sol
library Math {
    enum Rounding {
        Floor,
        Ceil
    }

    function ceilDiv(uint256 a, uint256 b) internal pure returns (uint256) {
        return a / b + (a % b == 0 ? 0 : 1);
    }

    function mulDiv(uint256 x, uint256 y, uint256 denominator) internal pure returns (uint256) {
        return x * y / denominator;
    }

    function mulDiv(uint256 x, uint256 y, uint256 denominator, Rounding rounding) internal pure returns (uint256) {
        bool isShort = rounding == Rounding.Ceil && mulmod(x, y, denominator) != 0;
        return Math.mulDiv(x, y, denominator) + (isShort ? 1 : 0);
    }
}

//// @uniswap/v3-core/contracts/libraries/FullMath.sol
library FullMath {
    function mulDiv(uint256 a, uint256 b, uint256 denominator) internal pure returns (uint256 result) {
        require(denominator != 0 && (a == 0 || b <= type(uint256).max / a));
        assembly {
            result := div(mul(a, b), denominator)
        }
    }

    function mulDivRoundingUp(uint256 a, uint256 b, uint256 denominator) internal pure returns (uint256 result) {
        result = FullMath.mulDiv(a, b, denominator);
        if (mulmod(a, b, denominator) != 0) ++result;
    }
}

//// solmate/src/utils/FixedPointMathLib.sol
library FixedPointMathLib {
    function mulDivDown(uint256 x, uint256 y, uint256 denominator) internal pure returns (uint256 z) {
        require(denominator != 0 && (x == 0 || y <= type(uint256).max / x));
        assembly {
            z := div(mul(x, y), denominator)
        }
    }

    function mulWadDown(uint256 x, uint256 y) internal pure returns (uint256) {
        return FixedPointMathLib.mulDivDown(x, y, 1e18);
    }

    function divWadDown(uint256 x, uint256 y) internal pure returns (uint256) {
        return FixedPointMathLib.mulDivDown(x, 1e18, y);
    }
}

//// solady/src/utils/FixedPointMathLib.sol
library FixedPointMathLib {
    function fullMulDiv(uint256 x, uint256 y, uint256 d) internal pure returns (uint256) {
        return x * y / d;
    }

    function mulWad(uint256 x, uint256 y) internal pure returns (uint256 z) {
        z = x * y;
        assembly {
            z := div(z, 1000000000000000000)
        }
    }

    function divWad(uint256 x, uint256 y) internal pure returns (uint256 z) {
        require(y != 0 && x <= type(uint256).max / 1e18);
        assembly {
            z := div(mul(x, 1000000000000000000), y)
        }
    }
}

//// @prb/math/src/Common.sol
function mulDiv(uint256 x, uint256 y, uint256 denominator) pure returns (uint256) {
    return x * y / denominator;
}

function mulDiv18(uint256 x, uint256 y) pure returns (uint256) {
    return x * y / 1e18;
}
