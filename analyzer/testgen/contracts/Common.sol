// SPDX-License-Identifier: MIT
pragma solidity ^0.8.20;

interface IERC20 {
    function balanceOf(address owner) external view returns (uint256);
    function totalSupply() external view returns (uint256);
    function decimals() external view returns (uint8);
    function transfer(address to, uint256 amount) external returns (bool);
    function transferFrom(address from, address to, uint256 amount) external returns (bool);
}

interface IERC4626 is IERC20 {
    function asset() external view returns (address);
    function totalAssets() external view returns (uint256);
    function convertToShares(uint256 assets) external view returns (uint256);
    function convertToAssets(uint256 shares) external view returns (uint256);
}

interface AggregatorV3Interface {
    function decimals() external view returns (uint8);
    function latestRoundData() external view returns (uint80, int256, uint256, uint256, uint80);
}

uint256 constant WAD = 1e18;
uint256 constant BPS = 10_000;

library Amounts {
    function times(uint256 amount, uint256 rate) internal pure returns (uint256) {
        return amount * rate / WAD;
    }

    function over(uint256 amount, uint256 rate) internal pure returns (uint256) {
        return amount * WAD / rate;
    }

    function proRata(uint256 amount, uint256 part, uint256 whole) internal pure returns (uint256) {
        return amount * part / whole;
    }

    function lesser(uint256 a, uint256 b) internal pure returns (uint256) {
        return a < b ? a : b;
    }
}

abstract contract Governed {
    address public owner = msg.sender;
    address[] public holders;
    bool public paused;
    uint256 public feeBps;
    uint256 public ratio;
    uint256 public updatedAt;

    modifier onlyOwner() {
        require(msg.sender == owner);
        _;
    }

    function configure(uint256 newFeeBps, uint256 newRatio) external onlyOwner {
        require(block.timestamp > updatedAt + 1 days);
        feeBps = newFeeBps;
        ratio = newRatio;
        updatedAt = block.timestamp;
    }

    function keptBps() public view returns (uint256) {
        return BPS - feeBps;
    }

    function complement() public view returns (uint256) {
        return WAD - ratio;
    }
}
