// The helpers that a project writes for itself. Each gets its visibility from where it is put.

//// wmul
function wmul(uint256 x, uint256 y) pure returns (uint256) {
    return (x * y + @wad / 2) / @wad;
}

//// wdiv
function wdiv(uint256 x, uint256 y) pure returns (uint256) {
    return (x * @wad + y / 2) / y;
}

//// multiplyDecimal
function multiplyDecimal(uint256 x, uint256 y) pure returns (uint256) {
    return x * y / @wad;
}

//// divideDecimal
function divideDecimal(uint256 x, uint256 y) pure returns (uint256) {
    return x * @wad / y;
}

//// tryMulDiv
function tryMulDiv(uint256 x, uint256 y, uint256 z) pure returns (bool, uint256) {
    unchecked {
        uint256 product = x * y;
        if (z == 0 || (x != 0 && product / x != y)) {
            return (false, 0);
        }
        return (true, product / z);
    }
}

//// portion
function portion(uint256 x, uint256 y, uint256 z) pure returns (uint256) {
    return x * y / z;
}

//// mulDivUp
function mulDivUp(uint256 x, uint256 y, uint256 z) pure returns (uint256) {
    return (x * y + z - 1) / z;
}

//// portionRounded
function portionRounded(uint256 x, uint256 y, uint256 z, bool up) pure returns (uint256 result) {
    result = x * y / z;
    if (up && (x * y) % z != 0) {
        result += 1;
    }
}

//// divUp
function divUp(uint256 x, uint256 y) pure returns (uint256) {
    return x == 0 ? 0 : (x - 1) / y + 1;
}

//// mulDivDown
function mulDivDown(uint256 x, uint256 y, uint256 z) pure returns (uint256 result) {
    assembly {
        let product := mul(x, y)
        if or(iszero(z), and(gt(x, 0), iszero(eq(div(product, x), y)))) {
            revert(0, 0)
        }
        result := div(product, z)
    }
}

//// decimalsOf
function decimalsOf(address token) view returns (uint8) {
    return @at(token).decimals();
}

//// decimalsOrDefault
function decimalsOrDefault(address token) view returns (uint8) {
    try @at(token).decimals() returns (uint8 value) {
        return value;
    } catch {
        return 18;
    }
}

//// decimalsOrNative
function decimalsOrNative(address token) view returns (uint8) {
    return token == address(0) ? 18 : @at(token).decimals();
}

//// queryDecimals
function queryDecimals(address token) view returns (uint8) {
    (bool ok, bytes memory data) = token.staticcall(abi.encodeWithSignature("decimals()"));
    require(ok && data.length == 32, "decimals");
    return abi.decode(data, (uint8));
}

//// toWad
function toWad(uint256 x, uint256 d) pure returns (uint256) {
    return @mul(x, 10 ** (18 - d));
}

//// fromWad
function fromWad(uint256 x, uint256 d) pure returns (uint256) {
    return @div(x, 10 ** (18 - d));
}

//// normalize
function normalize(uint256 x, uint256 d) pure returns (uint256) {
    if (d == 18) return x;
    if (d < 18) return @mul(x, 10 ** (18 - d));
    return @div(x, 10 ** (d - 18));
}

//// denormalize
function denormalize(uint256 x, uint256 d) pure returns (uint256) {
    if (d == 18) return x;
    if (d < 18) return @div(x, 10 ** (18 - d));
    return @mul(x, 10 ** (d - 18));
}

//// pad
function pad(uint256 x, uint256 d) pure returns (uint256) {
    require(d <= 18, "decimals");
    if (d < 18) {
        x = @mul(x, 10 ** (18 - d));
    }
    return x;
}

//// trim
function trim(uint256 x, uint256 d) pure returns (uint256) {
    require(d <= 18, "decimals");
    if (d < 18) {
        x = @div(x, 10 ** (18 - d));
    }
    return x;
}

//// convertDecimals
function convertDecimals(uint256 x, uint256 from, uint256 to) pure returns (uint256 result) {
    if (from > to) {
        result = @div(x, 10 ** (from - to));
    } else if (from < to) {
        result = @mul(x, 10 ** (to - from));
    } else {
        result = x;
    }
}

//// rebase
function rebase(uint256 x, uint256 from, uint256 to) pure returns (uint256) {
    return @mulDiv(x, to, from);
}

//// shift
function shift(uint256 x, int256 places) pure returns (uint256) {
    if (places >= 0) {
        return @mul(x, 10 ** uint256(places));
    }
    return @div(x, 10 ** uint256(-places));
}

//// collect
function collect(address token, address from, address to, uint256 value) {
    require(@at(token).transferFrom(from, to, value), "collect");
}

//// disburse
function disburse(address token, address to, uint256 value) {
    if (value == 0) return;
    require(@at(token).transfer(to, value), "disburse");
}

//// sendFunds
function sendFunds(address token, address to, uint256 value) {
    if (token == address(0)) {
        (bool ok,) = to.call{value: value}("");
        require(ok, "send");
    } else {
        require(@at(token).transfer(to, value), "send");
    }
}

//// callTransferFrom
function callTransferFrom(address token, address from, address to, uint256 value) {
    (bool ok, bytes memory data) = token.call(abi.encodeWithSelector(0x23b872dd, from, to, value));
    require(ok && (data.length == 0 || abi.decode(data, (bool))), "pull");
}

//// callTransfer
function callTransfer(address token, address to, uint256 value) {
    (bool ok, bytes memory data) = token.call(abi.encodeWithSignature("transfer(address,uint256)", to, value));
    require(ok && (data.length == 0 || abi.decode(data, (bool))), "pay");
}

//// invoke
function invoke(address target, bytes memory payload) {
    (bool ok, bytes memory data) = target.call(payload);
    require(ok && (data.length == 0 || abi.decode(data, (bool))), "call");
}

//// freshAnswer
function freshAnswer(address priceFeed) view returns (uint256) {
    (, int256 answer,, uint256 updatedAt,) = @at(priceFeed).latestRoundData();
    require(answer > 0 && block.timestamp - updatedAt <= 1 hours, "stale");
    return SafeCast.toUint256(answer);
}

//// answerOrRevert
function answerOrRevert(address priceFeed) view returns (uint256) {
    try @at(priceFeed).latestRoundData() returns (uint80, int256 answer, uint256, uint256, uint80) {
        return uint256(answer);
    } catch {
        revert("feed");
    }
}
